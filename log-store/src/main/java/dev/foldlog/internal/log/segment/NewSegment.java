package dev.foldlog.internal.log.segment;

import dev.foldlog.internal.log.disk.Access;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.Headroom;
import dev.foldlog.internal.log.disk.NewFile;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.frame.FrameBuilder;
import dev.foldlog.internal.log.transaction.Tip;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A segment that is built under a temporary name, so that the log never holds half a segment. Closing it before
 * {@link #install} deletes it. After a crash, it is deleted when the next segment is built.
 */
public final class NewSegment implements AutoCloseable {
    private static final String TEMPORARY_NAME = "new";

    /** Room for what Chronicle writes before the first frame, and for that frame. */
    private static final int PREAMBLE_BYTES = 68 << 10;

    private static final int METADATA_BYTES = 16 << 10;

    private final Disk disk;
    private final Path log;
    private final Path temporary;
    private final SegmentWriter writer;
    private SegmentEnd end;

    /** Starts the segment that follows {@code tip}. Its first frame is empty, and carries that tip. */
    public NewSegment(Disk disk, Path log, long generation, Tip tip) throws IOException {
        this.disk = disk;
        this.log = log;
        this.temporary = log.resolve(TEMPORARY_NAME);
        Access access = Access.of(log);
        Disk.deleteTree(temporary);
        access.createDirectory(temporary);
        // The files are created here rather than by Chronicle, so that they get the store's permissions and are not
        // sparse.
        createZeroed(SegmentId.METADATA_FILE, METADATA_BYTES, access);
        new Headroom(temporary).requireForFrame(PREAMBLE_BYTES);
        // The appender is opened before the data file exists. If it found a file without a header, it would wait for
        // another process to write one.
        ChronicleAppender appender = new ChronicleAppender(temporary);
        try {
            createZeroed(SegmentId.DATA_FILE, PREAMBLE_BYTES, access);
            this.writer = new SegmentWriter(disk, temporary, new SegmentId(generation, tip.seq() + 1), appender);
        } catch (IOException e) {
            appender.close();
            throw e;
        }
        try {
            this.end = writer.append(new FrameBuilder().start(tip, 0).finish(tip.seq()), PREAMBLE_BYTES);
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    public void append(Frame frame) throws IOException {
        end = writer.append(frame, writer.reserve(end, frame, true));
    }

    /** Makes the segment part of the log, durably. The rename is the commit point. */
    public SegmentEnd install() throws IOException {
        writer.sync();
        writer.close();
        disk.syncDirectory(temporary);
        disk.rename(temporary, writer.id().directory(log));
        disk.syncDirectory(log);
        return end;
    }

    private void createZeroed(String name, int bytes, Access access) throws IOException {
        try (NewFile file = new NewFile(disk, temporary.resolve(name), access)) {
            // Each page is written separately, so that the kernel also flushes it separately. Every append changes the
            // first page, and its fsync should not write the neighbours too.
            for (int done = 0; done < bytes; done += Zeros.PAGE_BYTES) {
                file.write(new byte[Zeros.PAGE_BYTES]);
            }
            file.keep();
        }
    }

    @Override
    public void close() throws IOException {
        writer.close();
        Disk.deleteTree(temporary);
    }
}
