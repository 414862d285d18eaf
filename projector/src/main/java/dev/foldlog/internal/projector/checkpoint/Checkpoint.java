package dev.foldlog.internal.projector.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.base.bytes.ByteSource;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.log.segment.Bookmark;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.entry.Layer;
import dev.foldlog.internal.projector.entry.Lookahead;
import dev.foldlog.internal.projector.entry.Position;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a range of transactions did to the records, in one mapped file. Thread-safe.
 *
 * <pre>
 * file    = section* table block-crc:u32* contents contents-length:u32 contents-crc:u32
 * section = entry* signpost*
 * entry   = position:i64 version:i64 key-length:u32 value-length:u32 key value
 * </pre>
 */
public final class Checkpoint implements Layer {
    /** What {@link #find} returns for a key that this range never touched. */
    public static final long UNTOUCHED = -1;

    static final int ENTRY_HEADER_BYTES = 24;
    static final int SIGNPOST_BYTES = 16;
    static final int ENTRIES_PER_SIGNPOST = 64;
    private static final int LENGTHS_AT = 16;

    private static final Path IN_HEAP = Path.of("(in the heap)");

    private final Path file;
    private final CheckedMap map;
    private final Contents contents;

    public Checkpoint(Path file) throws IOException {
        this(file, new CheckedMap(file));
    }

    /** Opens a checkpoint that is held in the heap. */
    public Checkpoint(byte[] bytes) {
        this(IN_HEAP, new CheckedMap(IN_HEAP, bytes));
    }

    private Checkpoint(Path file, CheckedMap map) {
        this.file = file;
        this.map = map;
        ByteSource trailer = new ByteSource(map.readUnchecked(map.size() - 8, 8));
        int length = trailer.readInt();
        byte[] bytes = map.readUnchecked(map.size() - 8 - length, length);
        if (length == 0 || Digests.crc(bytes, 0, length) != trailer.readInt()) {
            throw new DamagedCheckpointException(file);
        }
        this.contents = Contents.decode(bytes);
        map.cover(contents.checkedBytes());
    }

    public Path file() {
        return file;
    }

    public long firstSeq() {
        return contents.firstSeq();
    }

    public Bookmark last() {
        return contents.last();
    }

    /** Checks every block now. */
    public void verify() {
        map.verifyAll();
    }

    /** Returns the offset of the newest entry of that key, which may be a deleted one, or {@link #UNTOUCHED}. */
    public long find(String collection, String key) {
        Contents.Section section = contents.sections().get(collection);
        if (section == null || !section.mayHold(key)) {
            return UNTOUCHED;
        }
        long hash = KeyTable.hash(collection, key);
        long slots = contents.tableSlots();
        long deleted = UNTOUCHED;
        for (long index = KeyTable.firstIndex(hash, slots); ; index = index + 1 == slots ? 0 : index + 1) {
            long slot = map.readLong(contents.tableOffset() + index * Long.BYTES);
            if (slot == 0) {
                return deleted;
            }
            long offset = KeyTable.offset(slot);
            if (KeyTable.mayMatch(slot, hash) && offset >= section.start() && offset < section.end()) {
                long lengths = map.readLong(offset + LENGTHS_AT);
                // A key that was deleted and inserted again has two entries, so the search goes on past a deleted one.
                if (keyAt(offset, lengths).equals(key)) {
                    if (lengths >>> 32 != 0) {
                        return offset;
                    }
                    deleted = offset;
                }
            }
        }
    }

    /** Returns the position of the entry at an offset, or {@link Position#NONE} if it is a deleted one. */
    public long positionAt(long offset) {
        return map.readLong(offset + LENGTHS_AT) >>> 32 == 0 ? Position.NONE : map.readLong(offset);
    }

    public Entry entryAt(long offset) {
        return entryAt(offset, map.readLong(offset + LENGTHS_AT));
    }

    @Override
    public Iterator<Entry> scan(String collection, long fromPosition) {
        Contents.Section section = contents.sections().get(collection);
        if (section == null || fromPosition >= Position.startOf(last().seq() + 1)) {
            return Collections.emptyIterator();
        }
        return new Lookahead<>() {
            private long offset = offsetOf(section, signpostFor(section, fromPosition));

            @Override
            protected @Nullable Entry advance() {
                while (offset < section.end()) {
                    long start = offset;
                    long lengths = map.readLong(start + LENGTHS_AT);
                    offset += entryBytes(lengths);
                    if (map.readLong(start) >= fromPosition) {
                        return entryAt(start, lengths);
                    }
                }
                return null;
            }
        };
    }

    @Override
    public long changedAt(String collection) {
        Contents.Section section = contents.sections().get(collection);
        return section == null ? 0 : section.changedAt();
    }

    @Override
    public long growth(String collection) {
        Contents.Section section = contents.sections().get(collection);
        return section == null ? 0 : section.growth();
    }

    @Override
    public Set<String> collections() {
        return contents.sections().keySet();
    }

    @Override
    public long entryCount() {
        return contents.entryCount();
    }

    @Override
    public long sizeBytes() {
        return map.size();
    }

    /** Returns how many entries of a collection come before a position. */
    public long entriesBefore(String collection, long position) {
        Contents.Section section = contents.sections().get(collection);
        if (section == null) {
            return 0;
        }
        long signpost = signpostFor(section, position);
        long count = signpost * ENTRIES_PER_SIGNPOST;
        for (long at = offsetOf(section, signpost); at < section.end() && map.readLong(at) < position; count++) {
            at += entryBytes(map.readLong(at + LENGTHS_AT));
        }
        return count;
    }

    /** Returns the number of the last signpost at or before a position, or 0 if there is none. */
    private long signpostFor(Contents.Section section, long position) {
        long found = 0;
        for (long low = 0, high = section.signposts() - 1; low <= high && position > 0; ) {
            long middle = (low + high) >>> 1;
            if (map.readLong(section.end() + middle * SIGNPOST_BYTES) <= position) {
                found = middle;
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return found;
    }

    private long offsetOf(Contents.Section section, long signpost) {
        return signpost == 0 ? section.start() : map.readLong(section.end() + signpost * SIGNPOST_BYTES + Long.BYTES);
    }

    private static long entryBytes(long lengths) {
        return ENTRY_HEADER_BYTES + (lengths & 0xffffffffL) + (lengths >>> 32);
    }

    private Entry entryAt(long offset, long lengths) {
        byte[] value = map.read(offset + ENTRY_HEADER_BYTES + (int) lengths, (int) (lengths >>> 32));
        return new Entry(keyAt(offset, lengths), value, map.readLong(offset + 8), map.readLong(offset));
    }

    private String keyAt(long offset, long lengths) {
        return new String(map.read(offset + ENTRY_HEADER_BYTES, (int) lengths), UTF_8);
    }
}
