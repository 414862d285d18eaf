package dev.foldlog.internal.projector.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.log.segment.Bookmark;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.entry.Layer;
import dev.foldlog.internal.projector.entry.MergedEntries;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.requests.RequestDays;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Merges layers into one {@link Checkpoint}, in one streaming pass. Only the hash table is held in memory. */
public final class CheckpointWriter {
    private static final int BLOCK_BYTES = 1 << CheckedMap.BLOCK_BITS;

    private final OutputStream out;
    private final long firstSeq;
    private final long[] table;
    private final ByteSink pending = new ByteSink(8 * BLOCK_BYTES);
    private final ByteSink blockCrcs = new ByteSink(64);
    /**
     * Pairs of hash and offset that wait to be entered in the table. They are entered in batches, so that the processor
     * can wait for many cache misses at once.
     */
    private final long[] unindexed = new long[1024];

    private int unindexedCount;
    private long flushedBytes;
    private long entryCount;

    private CheckpointWriter(OutputStream out, long firstSeq, long mostEntries) {
        this.out = out;
        this.firstSeq = firstSeq;
        this.table = new long[Math.toIntExact(KeyTable.slotsFor(mostEntries))];
    }

    /**
     * Writes one checkpoint from the layers that cover the transactions from {@code firstSeq} to {@code last}. The
     * replies of days that are no longer kept are left out.
     */
    public static void write(OutputStream out, List<? extends Layer> oldestFirst, long firstSeq, Bookmark last)
            throws IOException {
        SortedSet<String> collections = new TreeSet<>();
        long mostEntries = 0;
        for (Layer layer : oldestFirst) {
            collections.addAll(layer.collections());
            mostEntries += layer.entryCount();
        }

        CheckpointWriter writer = new CheckpointWriter(out, firstSeq, mostEntries);
        Map<String, Contents.Section> sections = new LinkedHashMap<>();
        Predicate<String> dropped = collection -> false;
        for (String collection : collections) {
            if (dropped.test(collection)) {
                continue;
            }
            Iterator<Entry> entries = MergedEntries.of(oldestFirst, collection, 0);
            // A layer may allow only one scan of each collection, in the order of their names. So the list of kept days
            // is buffered, to be both read and written. Its name sorts before those of the days, so it is known in time
            // to drop them.
            if (collection.equals(Hidden.REPLY_DAYS.collection())) {
                List<Entry> list = new ArrayList<>();
                entries.forEachRemaining(list::add);
                dropped = RequestDays.dropped(list.iterator());
                entries = list.iterator();
            }
            sections.put(collection, writer.writeSection(collection, entries, oldestFirst));
        }
        writer.finish(last, sections);
    }

    private Contents.Section writeSection(String collection, Iterator<Entry> entries, List<? extends Layer> layers)
            throws IOException {
        long start = offset();
        long written = 0;
        long growth = 0;
        String lowestKey = "";
        String highestKey = "";
        ByteSink signposts = new ByteSink(Checkpoint.SIGNPOST_BYTES);
        while (entries.hasNext()) {
            Entry entry = entries.next();
            boolean bornHere = entry.bornAt() >= firstSeq;
            // A record that was inserted and deleted within this range is in no older checkpoint, so its deletion need
            // not be kept.
            if (entry.deleted() && bornHere) {
                continue;
            }
            growth += entry.deleted() ? -1 : bornHere ? 1 : 0;
            lowestKey = written == 0 || entry.key().compareTo(lowestKey) < 0 ? entry.key() : lowestKey;
            highestKey = entry.key().compareTo(highestKey) > 0 ? entry.key() : highestKey;
            if (written++ % Checkpoint.ENTRIES_PER_SIGNPOST == 0) {
                signposts.putLong(entry.position()).putLong(offset());
            }
            index(KeyTable.hash(collection, entry.key()));
            byte[] key = entry.key().getBytes(UTF_8);
            pending.putLong(entry.position())
                    .putLong(entry.version())
                    .putInt(key.length)
                    .putInt(entry.value().length);
            pending.put(key).put(entry.value());
            flushIfFull();
        }
        long end = offset();
        pending.put(signposts.array(), 0, signposts.size());
        entryCount += written;
        long changedAt = layers.stream()
                .mapToLong(layer -> layer.changedAt(collection))
                .max()
                .orElse(0);
        return new Contents.Section(
                start, end, signposts.size() / Checkpoint.SIGNPOST_BYTES, changedAt, growth, lowestKey, highestKey);
    }

    private void index(long hash) {
        unindexed[unindexedCount++] = hash;
        unindexed[unindexedCount++] = offset();
        if (unindexedCount == unindexed.length) {
            fillTable();
        }
    }

    private void fillTable() {
        int left = 0;
        // The first loop enters the entries whose first slot is free, and collects the rest for the second. It has no
        // branch on the slot's content, because such a branch would wait for each cache miss.
        for (int i = 0; i < unindexedCount; i += 2) {
            long hash = unindexed[i];
            long offset = unindexed[i + 1];
            int index = (int) KeyTable.firstIndex(hash, table.length);
            long taken = (table[index] | -table[index]) >> 63;
            table[index] |= KeyTable.slot(hash, offset) & ~taken;
            unindexed[left] = hash;
            unindexed[left + 1] = offset;
            left += (int) (taken & 2);
        }
        for (int i = 0; i < left; i += 2) {
            int index = (int) KeyTable.firstIndex(unindexed[i], table.length);
            while (table[index] != 0) {
                index = index + 1 == table.length ? 0 : index + 1;
            }
            table[index] = KeyTable.slot(unindexed[i], unindexed[i + 1]);
        }
        unindexedCount = 0;
    }

    private void finish(Bookmark last, Map<String, Contents.Section> sections) throws IOException {
        fillTable();
        long tableOffset = offset();
        for (long slot : table) {
            pending.putLong(slot);
            flushIfFull();
        }
        flush(pending.size());
        byte[] contents =
                new Contents(firstSeq, last, tableOffset, table.length, entryCount, flushedBytes, sections).encode();
        out.write(blockCrcs
                .put(contents)
                .putInt(contents.length)
                .putInt(Digests.crc(contents, 0, contents.length))
                .finish());
    }

    private long offset() {
        return flushedBytes + pending.size();
    }

    private void flushIfFull() throws IOException {
        if (pending.size() >= 4 * BLOCK_BYTES) {
            flush(pending.size() & -BLOCK_BYTES);
        }
    }

    private void flush(int bytes) throws IOException {
        byte[] array = pending.array();
        for (int block = 0; block < bytes; block += BLOCK_BYTES) {
            blockCrcs.putInt(Digests.crc(array, block, Math.min(bytes, block + BLOCK_BYTES)));
        }
        out.write(array, 0, bytes);
        flushedBytes += bytes;
        int size = pending.size();
        pending.truncate(0);
        pending.put(array, bytes, size);
    }
}
