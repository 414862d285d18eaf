package dev.foldlog.internal.log.archive;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import dev.foldlog.internal.base.bytes.ByteSource;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.base.bytes.LittleEndian;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.frame.KeyFilter;
import dev.foldlog.internal.log.segment.Bookmark;
import dev.foldlog.internal.log.segment.FrameSource;
import dev.foldlog.internal.log.segment.SegmentId;
import dev.foldlog.internal.log.transaction.TransactionDecoder;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.AccessMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads what {@link ArchiveWriter} wrote, one block at a time. */
public final class ArchiveReader implements FrameSource {
    private static final SegmentId NO_SEGMENT = new SegmentId(0, 0);

    private final Path path;
    private final RandomAccessFile file;
    private final List<Block> blocks = new ArrayList<>();
    private final boolean indexIntact;
    private byte[] plain = {};
    private byte[] frameBytes = {};
    private int plainLength;
    private int offset;
    private int nextBlock;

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
        if (offset == plainLength && !(indexIntact && nextBlock < blocks.size() && load(blocks.get(nextBlock)))) {
            return null;
        }
        int length = plainLength - offset < Frame.HEADER_BYTES ? 0 : Frame.claimedLength(plain, offset);
        if (length < Frame.HEADER_BYTES || length > plainLength - offset) {
            return null;
        }
        frameBytes = length > frameBytes.length ? new byte[length] : frameBytes;
        System.arraycopy(plain, offset, frameBytes, 0, length);
        Frame frame = new Frame(frameBytes, length);
        if (!frame.intact()) {
            return null;
        }
        offset += length;
        return frame;
    }

    @Override
    public @Nullable Frame search() throws IOException {
        if (!indexIntact && blocks.isEmpty()) {
            findBlocks();
        }
        for (Frame frame; ; ) {
            if (offset < plainLength && (frame = next()) != null) {
                return frame;
            }
            offset = plainLength;
            if (nextBlock == blocks.size()) {
                return null;
            }
            if (!load(blocks.get(nextBlock))) {
                nextBlock++;
            }
        }
    }

    @Override
    public Bookmark bookmarkAfter(Frame frame) {
        return new Bookmark(frame.tip(), NO_SEGMENT, 0, 0);
    }

    @Override
    public void approach(long seq) {
        int wanted = blockAfter(seq);
        if (wanted >= nextBlock) {
            nextBlock = wanted;
            offset = plainLength;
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
    public boolean indexIsTrueOf(Frame frame, TransactionDecoder decoder) {
        Block block = blocks.get(nextBlock - 1);
        boolean[] truthful = {
            frame.lastSeq() <= block.lastSeq()
                    && frame.tip().timeMillis() >= block.earliestMillis()
                    && frame.tip().timeMillis() <= block.latestMillis()
                    && (offset < plainLength || frame.lastSeq() == block.lastSeq())
        };
        KeyFilter.collect(frame, decoder, hash -> truthful[0] &= KeyFilter.mayHold(block.keys(), hash));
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

    private boolean load(Block block) throws IOException {
        if (block.plainBytes() <= 0 || block.plainBytes() > Frame.MAX_BYTES + (1 << 20)) {
            return false;
        }
        byte[] stored = read(block.offset(), block.storedBytes());
        plain = block.plainBytes() > plain.length ? new byte[block.plainBytes()] : plain;
        offset = 0;
        plainLength = 0;
        try {
            plainLength = (int) Zstd.decompressByteArray(plain, 0, block.plainBytes(), stored, 0, stored.length);
        } catch (ZstdException e) {
            return false;
        }
        nextBlock++;
        return true;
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
                    int plainBytes = (int) Zstd.getFrameContentSize(all, at, all.length - at);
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
        file.close();
    }
}
