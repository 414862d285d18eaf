package dev.foldlog.internal.compactor.git;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;

/**
 * Reads git's index, in versions 2 to 4, whole or split. All numbers are big-endian.
 *
 * <pre>
 * "DIRC" version:4 count:4 entry... extension... checksum
 * entry      ctime:4+4 mtime:4+4 device:4 inode:4 mode:4 uid:4 gid:4 size:4 blob flags:2 [flags:2] name NUL
 * extension  signature:4 length:4 data
 * </pre>
 */
final class GitIndex {
    private static final int SIGNATURE = 0x44495243; // "DIRC"
    private static final int SPLIT_EXTENSION = 0x6c696e6b; // "link"
    private static final int HAS_MORE_FLAGS = 0x4000;

    /**
     * What git noted of a file when it last wrote or read it.
     *
     * @param name the path's bytes, one to a character
     * @param inode the low 32 bits of the inode number
     * @param size the low 32 bits of the size
     */
    record TrackedFile(
            String name, Instant changed, Instant modified, int inode, int size, String blob, boolean unmerged) {
        /** Git clears the times when it knows that the file differs from the entry. */
        boolean isCleared() {
            return modified.equals(Instant.EPOCH);
        }

        private TrackedFile named(String other) {
            return new TrackedFile(other, changed, modified, inode, size, blob, unmerged);
        }
    }

    private GitIndex() {}

    static List<TrackedFile> read(Path gitDirectory, int hashBytes) throws IOException {
        try {
            ByteBuffer index = ByteBuffer.wrap(Files.readAllBytes(gitDirectory.resolve("index")));
            List<TrackedFile> entries = entries(index, hashBytes);
            while (index.remaining() > hashBytes) {
                int signature = index.getInt();
                int length = index.getInt();
                ByteBuffer extension = index.slice(index.position(), length);
                if (signature == SPLIT_EXTENSION) {
                    return joined(gitDirectory, entries, extension, hashBytes);
                }
                index.position(index.position() + length);
            }
            return entries;
        } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException e) {
            throw new IOException("the index in " + gitDirectory + " is damaged", e);
        }
    }

    private static List<TrackedFile> entries(ByteBuffer in, int hashBytes) throws IOException {
        int signature = in.getInt();
        int version = in.getInt();
        if (signature != SIGNATURE || version < 2 || version > 4) {
            throw new IOException("not an index of a known version");
        }
        List<TrackedFile> entries = new ArrayList<>();
        StringBuilder name = new StringBuilder();
        for (int left = in.getInt(); left > 0; left--) {
            int start = in.position();
            Instant changed = time(in);
            Instant modified = time(in);
            int inode = in.getInt(start + 20);
            int size = in.getInt(start + 36);
            String blob = hash(in.position(start + 40), hashBytes);
            int flags = in.getShort();
            if ((flags & HAS_MORE_FLAGS) != 0) {
                in.getShort();
            }
            // In version 4, a name is the previous name with some bytes dropped from its end and others added, and
            // entries are not padded to 8 bytes.
            name.setLength(version == 4 ? name.length() - varint(in) : 0);
            for (byte next = in.get(); next != 0; next = in.get()) {
                name.append((char) (next & 0xff));
            }
            if (version < 4) {
                in.position(start + (in.position() - start + 7) / 8 * 8);
            }
            entries.add(new TrackedFile(name.toString(), changed, modified, inode, size, blob, (flags & 0x3000) != 0));
        }
        return entries;
    }

    /**
     * Joins a split index with the shared index that it names. The split index says which shared entries are deleted
     * and which are replaced. Its own entries are first the replacements, which have no names, and then the additions.
     */
    private static List<TrackedFile> joined(Path gitDirectory, List<TrackedFile> own, ByteBuffer link, int hashBytes)
            throws IOException {
        String sharedHash = hash(link, hashBytes);
        if (sharedHash.matches("0+")) {
            return own;
        }
        List<TrackedFile> shared = entries(
                ByteBuffer.wrap(Files.readAllBytes(gitDirectory.resolve("sharedindex." + sharedHash))), hashBytes);
        BitSet deleted = bitmap(link, shared.size());
        BitSet replaced = bitmap(link, shared.size());
        List<TrackedFile> entries = new ArrayList<>();
        int used = 0;
        for (int i = 0; i < shared.size(); i++) {
            TrackedFile entry =
                    replaced.get(i) ? own.get(used++).named(shared.get(i).name()) : shared.get(i);
            if (!deleted.get(i)) {
                entries.add(entry);
            }
        }
        entries.addAll(own.subList(used, own.size()));
        return entries;
    }

    /** Reads an EWAH bitmap, in which each marker word gives a run of equal words and a count of literal ones. */
    private static BitSet bitmap(ByteBuffer in, int limit) {
        BitSet bits = new BitSet();
        if (!in.hasRemaining()) {
            return bits;
        }
        in.getInt(); // The length in bits.
        long at = 0;
        for (int words = in.getInt(); words > 0; words--) {
            long marker = in.getLong();
            long runEnd = Math.min(limit, at + (marker >>> 1 & 0xffffffffL) * Long.SIZE);
            if ((marker & 1) != 0 && at < runEnd) {
                bits.set((int) at, (int) runEnd);
            }
            at = runEnd;
            for (long literals = marker >>> 33; literals > 0; literals--, words--, at += Long.SIZE) {
                for (long word = in.getLong(); word != 0; word &= word - 1) {
                    bits.set((int) at + Long.numberOfTrailingZeros(word));
                }
            }
        }
        in.getInt(); // Where the last marker is.
        return bits;
    }

    private static int varint(ByteBuffer in) {
        byte next = in.get();
        int value = next & 0x7f;
        while (next < 0) {
            next = in.get();
            value = ((value + 1) << 7) | (next & 0x7f);
        }
        return value;
    }

    private static Instant time(ByteBuffer in) {
        return Instant.ofEpochSecond(Integer.toUnsignedLong(in.getInt()), in.getInt());
    }

    private static String hash(ByteBuffer in, int hashBytes) {
        byte[] hash = new byte[hashBytes];
        in.get(hash);
        return HexFormat.of().formatHex(hash);
    }
}
