package dev.foldlog.internal.projector.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.state.Changes;
import dev.foldlog.internal.projector.state.View;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A path to a collection that goes through an array by index, such as {@code /users/0}, and the item that it leads to now.
 * Another item may move there whose records have the same versions, so a version must name the item too.
 *
 * <p>A read therefore gives a digest of the item's place in the log and the record's version. But a write returns its seq as
 * the new version. So {@code $indexed} notes which item was last written through each path, and what changed in that item
 * since the note goes by its plain version. An item that is noted later cannot have a version that old and plain.
 */
public final class IndexPath {

    /** Above every seq, and below every {@link ContentVersion}. */
    private static final long MARK = 1L << 51;

    private final View view;

    /** Ends at the last index, since what follows is the same item, and may hold keys. */
    private final String path;

    private final String pointer;
    private final List<String> arrays;

    /** The position of the innermost item that the path names by index. No other record ever has it. */
    private final long item;

    private IndexPath(View view, String path, String pointer, List<String> arrays, long item) {
        this.view = view;
        this.path = path;
        this.pointer = pointer;
        this.arrays = arrays;
        this.item = item;
    }

    /** Returns null if the path, which leads to the collection at {@code pointer}, holds no index. */
    public static @Nullable IndexPath of(View view, Pointer path, String pointer) {
        if (path.byKeys() || view.layout().isPlainCollection(path)) {
            return null;
        }
        List<String> keys = Pointer.stored(pointer).segments();
        List<String> arrays = new ArrayList<>();
        long item = 0;
        String parent = "";
        String walked = "";
        String toItem = "";
        for (int i = 0; i < keys.size(); i++) {
            walked = Pointer.child(walked, path.segments().get(i));
            if (Pointer.index(path.segments().get(i)) >= 0
                    && view.layout().requireShape(parent).isArray()) {
                arrays.add(parent);
                toItem = walked;
                item = requireNonNull(view.get(parent, keys.get(i))).position();
            }
            parent = Pointer.child(parent, keys.get(i));
        }
        return arrays.isEmpty() ? null : new IndexPath(view, toItem, pointer, arrays, item);
    }

    /** Returns the pointer of the array that a note's item is in. It has every key that the note's path has. */
    public static String arrayIn(Json note) {
        return note.require("array").text();
    }

    /** Returns the version that a reader of this path is given for a record's own. */
    long shown(long version) {
        return isPlain(version) ? version : digest(version);
    }

    /** Returns whether a version that a condition names stands for a record's own. */
    boolean means(long named, long version) {
        return named == digest(version) || (named == version && (isPlain(version) || nothingMovedSince(version)));
    }

    /** Notes that the item is written through this path. */
    public void noteWrite(Cause cause, Changes out) {
        if (note() == null) {
            Json note = Json.object().with("item", item).with("array", Json.string(arrays.get(arrays.size() - 1)));
            out.add(Event.put(cause, Hidden.INDEXED.collection(), path, note.toBytes()));
        }
    }

    private boolean isPlain(long version) {
        Entry note = note();
        return note != null && note.version() <= version && !ContentVersion.isOne(version);
    }

    private @Nullable Entry note() {
        Entry note = view.get(Hidden.INDEXED.collection(), path);
        return note != null && Json.of(note.value()).require("item").longValue() == item ? note : null;
    }

    private boolean nothingMovedSince(long seq) {
        return arrays.stream().allMatch(array -> view.changedAt(array) <= seq);
    }

    private long digest(long version) {
        return MARK | (ContentVersion.of((version + pointer).getBytes(UTF_8)) & (MARK - 1));
    }
}
