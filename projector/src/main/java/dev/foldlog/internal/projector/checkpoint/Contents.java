package dev.foldlog.internal.projector.checkpoint;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.ByteSource;
import dev.foldlog.internal.log.segment.Bookmark;
import java.util.HashMap;
import java.util.Map;

/**
 * The table of contents at the end of a checkpoint.
 *
 * @param firstSeq the first transaction that the checkpoint covers
 * @param last the last transaction that it covers, and where the log goes on after that
 * @param checkedBytes how much of the file the block CRCs cover, which is also where they start
 */
record Contents(
        long firstSeq,
        Bookmark last,
        long tableOffset,
        long tableSlots,
        long entryCount,
        long checkedBytes,
        Map<String, Section> sections) {
    /**
     * One collection's entries, which lie between {@code start} and {@code end}. Then come {@code signposts} pairs of
     * position and offset, one for every 64th entry.
     */
    record Section(
            long start, long end, long signposts, long changedAt, long growth, String lowestKey, String highestKey) {
        /**
         * Returns false for a key outside this section's range of keys. Most producers make rising keys, so a new key
         * is found to be missing without reading the hash table.
         */
        boolean mayHold(String key) {
            return key.compareTo(highestKey) <= 0 && key.compareTo(lowestKey) >= 0;
        }
    }

    byte[] encode() {
        ByteSink out = last.writeTo(new ByteSink(256).putLong(firstSeq));
        out.putLong(tableOffset).putLong(tableSlots).putLong(entryCount).putLong(checkedBytes);
        sections.forEach((name, section) -> out.putString(name)
                .putLong(section.start)
                .putLong(section.end)
                .putLong(section.signposts)
                .putLong(section.changedAt)
                .putLong(section.growth)
                .putString(section.lowestKey)
                .putString(section.highestKey));
        return out.finish();
    }

    static Contents decode(byte[] bytes) {
        ByteSource in = new ByteSource(bytes);
        Contents contents = new Contents(
                in.readLong(),
                Bookmark.read(in),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                new HashMap<>());
        while (in.hasMore()) {
            contents.sections.put(
                    in.readString(),
                    new Section(
                            in.readLong(),
                            in.readLong(),
                            in.readLong(),
                            in.readLong(),
                            in.readLong(),
                            in.readString(),
                            in.readString()));
        }
        return contents;
    }
}
