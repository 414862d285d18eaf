package dev.foldlog.internal.projector.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.state.Changes;
import dev.foldlog.internal.projector.state.View;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A path to a collection that goes through an array by index, such as {@code /users/0}, together with the item that it
 * leads to now.
 *
 * <p>Another item may move to that index, and its records may have the same versions as those of the first item. A
 * conditional write through the path would then change the wrong item. So a reader of such a path is given a digest of
 * the record's version and of its collection's name in the log, which identifies the item.
 *
 * <p>A write, however, returns its seq as the new version, and that must work as a condition too. So {@code $indexed}
 * holds a note of which item was last written through each path. A record of that item which has changed since the note
 * was made goes by its plain version. This is safe because the note for any later item is newer, so that item's plain
 * versions are all higher.
 */
public final class IndexPath {

    /** This bit puts a digest above every seq, and below every {@link ContentVersion}. */
    private static final long MARK = 1L << 51;

    private final View view;

    /**
     * The path up to its last index, which is the key of the note. The rest is left out, because it stays within the
     * same item and may hold the keys of records.
     */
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

    /**
     * Returns the pointer of the array that holds a note's item. Every record key that is in the note's path is in this
     * pointer too, so an erasure need only look here.
     */
    public static String arrayIn(Json note) {
        return note.require("array").text();
    }

    /** Returns the version to give a reader of this path, for a record whose own version is {@code version}. */
    long shown(long version) {
        return isPlain(version) ? version : digest(version);
    }

    /** Returns whether {@code named}, the version in a condition, stands for the record's own {@code version}. */
    boolean means(long named, long version) {
        return named == digest(version) || (named == version && (isPlain(version) || nothingMovedSince(version)));
    }

    /** Notes that the item is written through this path. */
    public void noteWrite(Cause cause, Changes out) {
        if (note() == null) {
            Json note = Json.object().with("item", item).with("array", Json.string(arrays.get(arrays.size() - 1)));
            out.add(Hidden.INDEXED.put(cause, path, note));
        }
    }

    private boolean isPlain(long version) {
        Entry note = note();
        return note != null && note.version() <= version && !ContentVersion.isContentVersion(version);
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
