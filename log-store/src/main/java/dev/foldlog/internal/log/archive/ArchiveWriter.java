package dev.foldlog.internal.log.archive;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.NewFile;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.frame.KeyFilter;
import dev.foldlog.internal.log.transaction.Tip;
import dev.foldlog.internal.log.transaction.TransactionDecoder;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LongSummaryStatistics;
import java.util.stream.LongStream;

/**
 * Writes frames as one zstd file, which {@code zstd -d} turns back into those frames. The file has a temporary name
 * until {@link #install}. Closing the writer before that deletes the file; after a crash, the next writer deletes it.
 * The caller holds the archive guard.
 *
 * <pre>
 * file  = block* index
 * index = 0x184D2A50:u32 length:u32 0:u32 entry* crc:u32 length:u32    a skippable zstd frame
 * entry = stored:u32 plain:u32 last-seq:i64 earliest-time:i64 latest-time:i64 words:u32 filter:u64*
 * </pre>
 *
 * An index of format 1 lacks the 0, and its entries lack the earliest time.
 */
public final class ArchiveWriter implements Closeable {
    static final int INDEX_MAGIC = 0x184D2A50;
    private static final int BLOCK_BYTES = 256 << 10;

    private final Disk disk;
    private final Path temporary;
    private final NewFile file;
    private final ZstdCompressCtx zstd = new ZstdCompressCtx().setLevel(3).setChecksum(true);
    private final TransactionDecoder decoder = new TransactionDecoder();
    private final ByteSink block = new ByteSink(BLOCK_BYTES);
    private final ByteSink index = new ByteSink(1024).putInt(0);
    private LongStream.Builder hashes = LongStream.builder();
    private LongSummaryStatistics times = new LongSummaryStatistics();
    private Tip tip = Tip.EMPTY;

    public ArchiveWriter(StoreDirectory directory, Disk disk) throws IOException {
        this.disk = disk;
        this.temporary = directory.archive().resolve("new");
        directory.access().createDirectory(directory.archive());
        Files.deleteIfExists(temporary);
        this.file = new NewFile(disk, temporary, directory.access());
    }

    public void add(Frame frame) throws IOException {
        block.put(frame.array(), 0, frame.length());
        KeyFilter.collect(frame, decoder, hashes);
        tip = frame.tip();
        times.accept(tip.timeMillis());
        if (block.size() >= BLOCK_BYTES) {
            flush();
        }
    }

    /** Returns the end of the last frame added. */
    public Tip tip() {
        return tip;
    }

    /**
     * Finishes the file, and renames it to {@code target}. The rename is durable only after {@link Pieces#sweep}, which
     * syncs the directory before it deletes the replaced files.
     */
    public void install(Path target) throws IOException {
        flush();
        int length = index.size() + 2 * Integer.BYTES;
        index.putInt(Digests.crc(index.array(), 0, index.size())).putInt(length);
        new ByteSink(8).putInt(INDEX_MAGIC).putInt(length).drain(file);
        index.drain(file);
        file.sync();
        disk.rename(temporary, target);
    }

    private void flush() throws IOException {
        if (block.size() > 0) {
            byte[] stored = new byte[(int) Zstd.compressBound(block.size())];
            int length = zstd.compressByteArray(stored, 0, stored.length, block.array(), 0, block.size());
            file.write(stored, 0, length);
            long[] keys = KeyFilter.of(hashes.build().toArray());
            new Block(0, length, block.size(), tip.seq(), times.getMin(), times.getMax(), keys).writeTo(index);
            block.truncate(0);
            times = new LongSummaryStatistics();
            hashes = LongStream.builder();
        }
    }

    @Override
    public void close() throws IOException {
        zstd.close();
        file.close();
    }
}
