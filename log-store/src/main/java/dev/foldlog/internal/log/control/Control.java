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
 * The control file, which all of a store's processes map as shared memory. It is never synced, so it is trusted only
 * within the <em>epoch</em> in which it was written. An epoch ends when the machine restarts or the file is copied.
 * From an earlier epoch only {@link Mark#SYNCED} is used, as a lower bound of what is on disk.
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
        /** The generation of the newest segment. Readers list the log's files again when it changes. */
        GENERATION(32),
        /** How often appended transactions were dropped, and their seqs given out again. */
        CUTS(40),
        /**
         * Not zero while a writer changes the log. If the next writer finds it set, the last one died or failed midway.
         */
        CHANGING(48),
        /**
         * Not zero while an fsync runs. If the next holder of the sync guard finds it set, that fsync may have failed.
         */
        SYNCING(56),
        /** Not zero after a failed fsync, until recovery has rewritten the frames that were not on disk. */
        SYNC_FAILED(64),
        /** The token in {@code append.lock}, or zero if there is none. */
        BURST_TOKEN(72),
        BURST_START_NANOS(80),
        /**
         * How often history was pruned or erased. Unlike {@link #CUTS}, a change here does not mean that a write was
         * lost.
         */
        REWRITES(88),
        /**
         * How many turns durable writers have taken. This field and the next three only decide when an fsync starts, so
         * a wrong value cannot lose data.
         */
        TURNS(96),
        SYNCED_TURNS(104),
        EXPECTED_TURNS(112),
        EXPECTED_BY_NANOS(120),
        /**
         * Not zero if an exclusive job may be making writers wait. {@code FILE.lock} tells whether the job still runs.
         */
        EXCLUSIVE_JOB(128),
        /**
         * Hashes of the identities of this file and of its directory, as of the last {@link Control#reset}. They show
         * when the file is reached through a copy made with hard links.
         */
        HOME(136),
        /**
         * The seq that scrubbing has reached; the next field is the time of its last step. A wrong value in either
         * cannot lose data.
         */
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
            // The zeros are really written, because in a sparse file a write to the map could meet a full disk and
            // crash.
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
     * Returns whether this store is a copy made with hard links, and shares the control file with its original. The
     * file then describes the original's log.
     */
    public static boolean isBorrowed(StoreDirectory directory, Disk disk) throws IOException {
        Control control = map(directory, disk);
        return control != null && control.isAwayFromHome(directory);
    }

    private boolean isAwayFromHome(StoreDirectory directory) throws IOException {
        long stored = get(Field.HOME);
        return (int) stored != (int) home && (stored >> 32 == home >> 32 || HardLinks.isShared(directory.control()));
    }

    /** Maps the file for reading. Returns null if it is missing, is too short, or belongs to another store. */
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

    /** Returns where the log ends, or null if that record is damaged. Without the append guard, it is also null while the
     * record is being changed. */
    public @Nullable SegmentEnd end() {
        byte[] bytes = new byte[SegmentEnd.BYTES + Integer.BYTES];
        map.get(END_AT, bytes);
        boolean intact = LittleEndian.intAt(bytes, SegmentEnd.BYTES) == Digests.crc(bytes, 0, SegmentEnd.BYTES);
        return intact ? SegmentEnd.read(new ByteSource(bytes)) : null;
    }

    public void setEnd(SegmentEnd end) {
        ByteSink bytes = end.writeTo(new ByteSink(SegmentEnd.BYTES + Integer.BYTES));
        bytes.putInt(Digests.crc(bytes.array(), 0, bytes.size()));
        map.put(END_AT, bytes.array());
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

    /**
     * Resets the file to describe a healthy log that is on disk up to {@code end}. The caller holds the append and sync
     * guards.
     */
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

    /**
     * Adds the check bits. Every bit of the seq affects one of them, so any single flipped bit is noticed. A word of
     * zeros is the valid form of seq 0, so a new file needs no setting up.
     */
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
