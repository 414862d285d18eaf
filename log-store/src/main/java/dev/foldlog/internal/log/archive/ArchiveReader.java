package dev.foldlog.internal.log.archive;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import dev.foldlog.internal.base.bytes.ByteSource;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.base.bytes.LittleEndian;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.base.threads.InOrder;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.frame.KeyFilter;
import dev.foldlog.internal.log.segment.Bookmark;
import dev.foldlog.internal.log.segment.FrameSource;
import dev.foldlog.internal.log.segment.SegmentId;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.AccessMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads what {@link ArchiveWriter} wrote. Once a few blocks were read in a row, the next are decompressed ahead. */
public final class ArchiveReader implements FrameSource {
    private static final SegmentId NO_SEGMENT = new SegmentId(0, 0);

    private static final int IN_A_ROW_BEFORE_READING_AHEAD = 4;

    private final Path path;
    private final RandomAccessFile file;
    private final List<Block> blocks = new ArrayList<>();
    private final boolean indexIntact;
    private final InOrder<BlockFrames> ahead = new InOrder<>("foldlog-decompressor");
    private BlockFrames frames = BlockFrames.NONE;
    private byte[] frameBytes = {};
    private int nextBlock;

    /** The blocks from {@code nextBlock} up to this one are in {@code ahead}. */
    private int nextAhead;

    private int readInARow;

    public ArchiveReader(Path path) throws IOException {
        this.path = path;
        path.getFileSystem().provider().checkAccess(path, AccessMode.READ); // To tell "missing" from "denied".
        this.file = new RandomAccessFile(path.toFile(), "r");
        this.indexIntact = readIndex();
    }

    @Override
    public Path path() {
        return path;
    }

    @Override
    public @Nullable Frame next() throws IOException {
        if (!frames.hasMore() && indexIntact && nextBlock < blocks.size()) {
            loadNext();
        }
        Frame frame = frames.hasMore() ? frames.next(frameBytes) : null;
        frameBytes = frame == null ? frameBytes : frame.array();
        return frame;
    }

    @Override
    public @Nullable Frame search() throws IOException {
        if (!indexIntact && blocks.isEmpty()) {
            findBlocks();
        }
        for (Frame frame; ; ) {
            if (frames.hasMore() && (frame = next()) != null) {
                return frame;
            }
            if (nextBlock == blocks.size()) {
                return null;
            }
            loadNext();
        }
    }

    @Override
    public Bookmark bookmarkAfter(Frame frame) {
        return new Bookmark(frame.tip(), NO_SEGMENT, 0, 0);
    }

    @Override
    public void approach(long seq) throws IOException {
        int wanted = blockAfter(seq);
        if (wanted > nextBlock) {
            ahead.clear();
            readInARow = 0;
        }
        if (wanted >= nextBlock) {
            nextBlock = wanted;
            setFrames(BlockFrames.NONE);
        }
    }

    @Override
    public long lastSeqWithout(long[] keyHashes, long seq) {
        return skip(seq, block -> Arrays.stream(keyHashes).noneMatch(hash -> KeyFilter.mayHold(block.keys(), hash)));
    }

    @Override
    public long lastSeqBefore(long timeMillis, long seq) {
        return skip(seq, block -> block.latestMillis() <= timeMillis);
    }

    /** Returns a seq, {@code seq} or a later one, up to which every transaction is later than a time. */
    public long lastSeqAfter(long timeMillis, long seq) {
        return skip(seq, block -> block.earliestMillis() > timeMillis);
    }

    /**
     * Returns whether the index describes the frame that was just read correctly. Verifying needs this check, because
     * the hash chain does not cover the index, and a false index would hide events from a search.
     */
    public boolean indexIsTrueOf(Frame frame) {
        Block block = blocks.get(nextBlock - 1);
        boolean[] truthful = {
            frame.lastSeq() <= block.lastSeq()
                    && frame.tip().timeMillis() >= block.earliestMillis()
                    && frame.tip().timeMillis() <= block.latestMillis()
                    && (frames.hasMore() || frame.lastSeq() == block.lastSeq())
        };
        KeyFilter.collect(frame, hash -> truthful[0] &= KeyFilter.mayHold(block.keys(), hash));
        return truthful[0];
    }

    private long skip(long seq, Predicate<Block> useless) {
        long reached = seq;
        for (int i = blockAfter(seq); i < blocks.size() && useless.test(blocks.get(i)); i++) {
            reached = blocks.get(i).lastSeq();
        }
        return reached;
    }

    private int blockAfter(long seq) {
        int index = nextBlock > 0 && blocks.get(nextBlock - 1).lastSeq() <= seq ? nextBlock : 0;
        while (index < blocks.size() && blocks.get(index).lastSeq() <= seq) {
            index++;
        }
        return index;
    }

    private void loadNext() throws IOException {
        if (ahead.isEmpty()) {
            Block block = blocks.get(nextBlock);
            setFrames(BlockFrames.of(read(block.offset(), block.storedBytes()), block.plainBytes()));
            nextAhead = nextBlock + 1;
        } else {
            setFrames(ahead.take());
        }
        nextBlock++;
        readInARow++;
        while (readInARow >= IN_A_ROW_BEFORE_READING_AHEAD
                && !ahead.isFull()
                && nextAhead < blocks.size()
                && blocks.get(nextAhead).plainBytes() <= BlockFrames.MOST_WHOLE_BYTES) {
            Block block = blocks.get(nextAhead);
            byte[] stored = read(block.offset(), block.storedBytes());
            ahead.add(() -> BlockFrames.of(stored, block.plainBytes()));
            nextAhead++;
        }
    }

    private void setFrames(BlockFrames next) throws IOException {
        frames.close();
        frames = next;
    }

    private boolean readIndex() throws IOException {
        byte[] tail = read(file.length() - Integer.BYTES, Integer.BYTES);
        int length = tail.length == 0 ? 0 : LittleEndian.intAt(tail, 0);
        byte[] index = length < 8 ? new byte[0] : read(file.length() - length, length);
        if (index.length == 0 || Digests.crc(index, 0, length - 8) != LittleEndian.intAt(index, length - 8)) {
            return false;
        }
        try {
            boolean hasEarliest = LittleEndian.intAt(index, 0) == 0;
            ByteSource in = new ByteSource(index, hasEarliest ? Integer.BYTES : 0, length - 8);
            for (Block block = null; in.hasMore(); blocks.add(block)) {
                block = Block.read(in, block, hasEarliest);
            }
        } catch (IndexOutOfBoundsException forged) {
            blocks.clear();
        }
        return !blocks.isEmpty();
    }

    /** Finds the blocks of a file whose index is damaged, by searching for zstd's magic number. */
    private void findBlocks() throws IOException {
        byte[] all = read(0, (int) Math.min(file.length(), Limits.FILE_BYTES));
        for (int at = 0; at + Long.BYTES < all.length; at++) {
            try {
                if (LittleEndian.intAt(all, at) == Zstd.magicNumber()) {
                    int storedBytes = (int) Zstd.findFrameCompressedSize(all, at);
                    // A long block does not state its size.
                    long stated = Zstd.getFrameContentSize(all, at, all.length - at);
                    int plainBytes = stated < 0 ? Integer.MAX_VALUE : (int) stated;
                    blocks.add(new Block(at, storedBytes, plainBytes, 0, 0, 0, new long[1]));
                }
            } catch (ZstdException expected) {
                // The magic number occurred by chance, or its block is damaged.
            }
        }
    }

    /** Returns an empty array if the range is not in the file. */
    private byte[] read(long from, int length) throws IOException {
        byte[] bytes = new byte[from < 0 || length < 0 || from + length > file.length() ? 0 : length];
        file.seek(Math.max(0, from));
        file.readFully(bytes);
        return bytes;
    }

    @Override
    public void close() throws IOException {
        try (file;
                ahead) {
            frames.close();
        }
    }
}
