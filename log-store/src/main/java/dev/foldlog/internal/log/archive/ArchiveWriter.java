package dev.foldlog.internal.log.archive;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.base.threads.InOrder;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.NewFile;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.transaction.EventReader;
import dev.foldlog.internal.log.transaction.Tip;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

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

    /** The default level, 3, takes half as long again, and saves only 2 % on a log of small records. */
    static final int LEVEL = 1;

    /** An ordinary block has no room for two values of this size, so it could not compress one against the other. */
    private static final int LARGE_VALUE_BYTES = BLOCK_BYTES;

    private final Disk disk;
    private final Path temporary;
    private final NewFile file;
    private final InOrder<Compressed> compressing = new InOrder<>("foldlog-compressor");
    private final ByteSink index = new ByteSink(1024).putInt(0);

    private ByteSink block = new ByteSink(BLOCK_BYTES);
    private BlockSummary summary = new BlockSummary();

    /** If this is not null, the frames go here instead of into {@code block}. */
    private @Nullable LongBlock longBlock;

    private Tip tip = Tip.EMPTY;

    /** A block's entry in the index, its bytes for the file, and the buffer that held its frames. */
    private record Compressed(Block block, byte[] stored, ByteSink spare) {}

    public ArchiveWriter(StoreDirectory directory, Disk disk) throws IOException {

        this.disk = disk;
        this.temporary = directory.archive().resolve("new");
        directory.access().createDirectory(directory.archive());
        Files.deleteIfExists(temporary);
        this.file = new NewFile(disk, temporary, directory.access());
    }

    public void add(Frame frame) throws IOException {
        boolean hasLargeValue = hasLargeValue(frame);
        if (hasLargeValue && longBlock == null) {
            writeAll();
            longBlock = new LongBlock(file);
        }
        summary.add(frame);
        tip = frame.tip();
        if (longBlock != null) {
            longBlock.add(frame, hasLargeValue);
        } else {
            block.put(frame.array(), 0, frame.length());
        }
        if (longBlock != null ? longBlock.isFull() : block.size() >= BLOCK_BYTES) {
            endBlock();
        }
    }

    private static boolean hasLargeValue(Frame frame) {
        boolean[] found = {false};
        frame.forEachBody((seq, timeMillis, from, to) -> {
            if (to - from > LARGE_VALUE_BYTES) {
                for (EventReader events = new EventReader().start(frame.array(), from, to); events.next(); ) {
                    found[0] |= events.valueEnd() - events.valueStart() > LARGE_VALUE_BYTES;
                }
            }
        });
        return found[0];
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
        writeAll();
        int length = index.size() + 2 * Integer.BYTES;
        index.putInt(Digests.crc(index.array(), 0, index.size())).putInt(length);
        new ByteSink(8).putInt(INDEX_MAGIC).putInt(length).drain(file);
        index.drain(file);
        file.sync();
        disk.rename(temporary, target);
    }

    private void writeAll() throws IOException {
        endBlock();
        while (!compressing.isEmpty()) {
            writeOldest();
        }
    }

    private void endBlock() throws IOException {
        BlockSummary ended = summary;
        summary = new BlockSummary();
        if (longBlock != null) {
            longBlock.finish();
            ended.finish(longBlock.storedBytes(), longBlock.plainBytes()).writeTo(index);
            longBlock = null;
        } else if (block.size() > 0) {
            ByteSink plain = block;
            compressing.add(() -> compress(plain, ended));
            block = compressing.isFull() ? writeOldest() : new ByteSink(BLOCK_BYTES);
        }
    }

    private Compressed compress(ByteSink plain, BlockSummary ended) {
        try (ZstdCompressCtx zstd = new ZstdCompressCtx().setLevel(LEVEL).setChecksum(true)) {
            byte[] stored = new byte[(int) Zstd.compressBound(plain.size())];
            int length = zstd.compressByteArray(stored, 0, stored.length, plain.array(), 0, plain.size());
            return new Compressed(ended.finish(length, plain.size()), stored, plain);
        }
    }

    /** Writes the block that has waited longest, and returns its buffer, emptied. */
    private ByteSink writeOldest() throws IOException {
        Compressed oldest = compressing.take();
        file.write(oldest.stored, 0, oldest.block.storedBytes());
        oldest.block.writeTo(index);
        oldest.spare.truncate(0);
        return oldest.spare;
    }

    @Override
    public void close() throws IOException {
        try (file;
                compressing) {
            if (longBlock != null) {
                longBlock.finish();
            }
        }
    }
}
