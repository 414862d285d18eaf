package dev.foldlog.internal.log.control;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.ByteSource;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.base.bytes.LittleEndian;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.HardLinks;
import dev.foldlog.internal.log.disk.Mappings;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.segment.SegmentEnd;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.MappedByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The control file. It is shared memory more than a file: it is never synced, and it is believed only within the
 * <em>epoch</em> that wrote it, which ends when the machine restarts or the file is copied. Outside it, only the synced
 * mark is used, as a lower bound.
 */
public final class Control {
    private static final int FILE_BYTES = 4096;
    private static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, LITTLE_ENDIAN);
    private static final int EPOCH_AT = 0;
    private static final int END_AT = 512;
    private static final int CHECK_BITS = 16;

    /** A seq that is stored with check bits, so that a damaged one is never believed. */
    public enum Mark {
        /** The last transaction appended. */
        HEAD(8),
        /** The last transaction known to be on disk. */
        SYNCED(16),
        /** The last transaction acknowledged without an fsync. */
        UNSYNCED_ACK(24);

        private final int offset;

        Mark(int offset) {
            this.offset = offset;
        }
    }

    /** A plain number. */
    public enum Field {
        /** Of the newest segment. Readers list the log again when it changes. */
        GENERATION(32),
        /** How often appended transactions were dropped, and their seqs given out again. */
        CUTS(40),
        /** Not zero while a writer changes the log. Found set, it says that the writer died. */
        CHANGING(48),
        /** Not zero while an fsync runs. Found set, it says that nobody saw that fsync succeed. */
        SYNCING(56),
        /** Not zero from a failed fsync until what it covered has been rewritten. */
        SYNC_FAILED(64),
        /** The token in {@code append.lock}, or zero if there is none. */
        BURST_TOKEN(72),
        BURST_START_NANOS(80),
        /** How often history was pruned or erased. Unlike a cut, that takes back no write. */
        REWRITES(88),
        /** How many turns writers have taken. It and the next three only time the fsyncs, so any value is safe. */
        TURNS(96),
        SYNCED_TURNS(104),
        EXPECTED_TURNS(112),
        EXPECTED_BY_NANOS(120),
        /** Not zero if a job may be holding writers off. {@code FILE.lock} tells whether it still is. */
        EXCLUSIVE_JOB(128),
        /** Hashes of the identities of this file and of its directory, as the last writer to start afresh found them. */
        HOME(136),
        /** How far old history has been read through, and when that last went on. Any value is safe. */
        SCRUBBED_SEQ(144),
        SCRUBBED_MILLIS(152);

        private final int offset;

        Field(int offset) {
            this.offset = offset;
        }
    }

    private final MappedByteBuffer map;
    private final String identity;
    private final long epoch;
    private final long home;

    private Control(Path file, Disk disk, boolean writable) throws IOException {
        this.identity = Disk.identity(file);
        this.home = (long) identity.hashCode() << 32
                | Integer.toUnsignedLong(
                        Disk.identity(requireNonNull(file.getParent())).hashCode());
        this.map = Mappings.map(file, writable, 0, FILE_BYTES);

        String origin = disk.epoch(file);
        this.epoch = LittleEndian.longAt(Digests.sha256().digest(origin.getBytes(UTF_8)), 0) | 1;
    }

    /** Maps the file for writing, and creates it if need be. The caller holds the append guard. */
    public static Control openForWriting(StoreDirectory directory, Disk disk) throws IOException {
        Path file = directory.control();
        if (!Files.exists(file)) {
            // This file says that there is a log, so it must not reach the disk before the log's name does.
            disk.syncDirectory(directory.path());
            directory.access().createFile(file);
        }
        try (RandomAccessFile descriptor = new RandomAccessFile(file.toFile(), "rw")) {
            // Real zeros, so that a store to the map cannot meet a full disk.
            int length = (int) Math.min(FILE_BYTES, descriptor.length());
            descriptor.seek(length);
            disk.write(file, descriptor, new byte[FILE_BYTES], length, FILE_BYTES - length);
        }
        Control control = new Control(file, disk, true);
        if (control.get(Field.HOME) == 0) {
            control.set(Field.HOME, control.home);
        }
        return control;
    }

    /**
     * Returns whether the file belongs to another store, of which this one is a copy made with hard links. What it says is
     * then about that store's log.
     */
    public static boolean isBorrowed(StoreDirectory directory, Disk disk) throws IOException {
        Control control = map(directory, disk);
        return control != null && control.isAwayFromHome(directory);
    }

    private boolean isAwayFromHome(StoreDirectory directory) throws IOException {
        long stored = get(Field.HOME);
        return (int) stored != (int) home && (stored >> 32 == home >> 32 || HardLinks.isShared(directory.control()));
    }

    /** Maps the file for reading, or returns null if there is none to speak of. */
    public static @Nullable Control openForReading(StoreDirectory directory, Disk disk) throws IOException {
        Control control = map(directory, disk);
        return control == null || control.isAwayFromHome(directory) ? null : control;
    }

    private static @Nullable Control map(StoreDirectory directory, Disk disk) throws IOException {
        try {
            return Files.size(directory.control()) < FILE_BYTES ? null : new Control(directory.control(), disk, false);
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    public String identity() {
        return identity;
    }

    /** Returns whether the file was written in this epoch, and its marks are intact. */
    public boolean current() {
        return load(EPOCH_AT) == epoch && get(Mark.SYNCED) >= 0 && get(Mark.HEAD) >= 0 && get(Mark.UNSYNCED_ACK) >= 0;
    }

    /** Returns the mark, or -1 if it is damaged. */
    public long get(Mark mark) {
        long stored = load(mark.offset);
        long seq = stored >>> CHECK_BITS;
        return stored == checked(seq) ? seq : -1;
    }

    public void set(Mark mark, long seq) {
        store(mark.offset, checked(seq));
    }

    public long get(Field field) {
        return load(field.offset);
    }

    public void set(Field field, long value) {
        store(field.offset, value);
    }

    /** Returns where the log ends, or null if that record is damaged. The caller holds the append guard. */
    public @Nullable SegmentEnd end() {
        byte[] bytes = new byte[SegmentEnd.BYTES + Integer.BYTES];
        map.get(END_AT, bytes);
        boolean intact = LittleEndian.intAt(bytes, SegmentEnd.BYTES) == Digests.crc(bytes, 0, SegmentEnd.BYTES);
        return intact ? SegmentEnd.read(new ByteSource(bytes)) : null;
    }

    public void setEnd(SegmentEnd end) {
        ByteSink bytes = end.writeTo(new ByteSink(SegmentEnd.BYTES + Integer.BYTES));
        map.put(
                END_AT,
                bytes.putInt(Digests.crc(bytes.array(), 0, bytes.size())).array());
        set(Field.GENERATION, end.last().segment().generation());
        set(Mark.HEAD, end.last().seq());
    }

    /** Tells every handle that what it has read or folded may no longer be in the log. */
    public void cut() {
        set(Field.CUTS, get(Field.CUTS) + 1);
    }

    public void rewritten() {
        set(Field.REWRITES, get(Field.REWRITES) + 1);
    }

    /** Starts afresh from a log that is on disk up to {@code end}. The caller holds the append and sync guards. */
    public void reset(SegmentEnd end) {
        setEnd(end);
        set(Mark.UNSYNCED_ACK, 0);
        set(Mark.SYNCED, end.last().seq());
        set(Field.SYNCING, 0);
        set(Field.SYNC_FAILED, 0);
        set(Field.CHANGING, 0);
        set(Field.HOME, home);
        store(EPOCH_AT, epoch);
    }

    /** Returns where the holder of the append guard leaves its name. */
    public NamePlate appendHolder() {
        return new NamePlate(map.slice(1024, NamePlate.BYTES));
    }

    /** Returns where the holder of the sync guard leaves its name. */
    public NamePlate syncHolder() {
        return new NamePlate(map.slice(1536, NamePlate.BYTES));
    }

    /** Every bit of the seq changes one check bit, so any one flipped bit shows. Zeros are a valid zero. */
    private static long checked(long seq) {
        return seq << CHECK_BITS | ((seq ^ seq >>> CHECK_BITS ^ seq >>> (2 * CHECK_BITS)) & 0xffff);
    }

    private long load(int offset) {
        return (long) LONGS.getVolatile(map, offset);
    }

    private void store(int offset, long value) {
        LONGS.setVolatile(map, offset, value);
    }
}
