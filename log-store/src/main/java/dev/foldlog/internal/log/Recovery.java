package dev.foldlog.internal.log;

import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.log.control.Control;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.log.segment.NewSegment;
import dev.foldlog.internal.log.segment.SegmentEnd;
import dev.foldlog.internal.log.segment.SegmentId;
import dev.foldlog.internal.log.segment.SegmentReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Brings a log back to a state that can be appended to. The caller holds the append and sync guards.
 *
 * <p>Whatever the {@link Trigger}, the newest segment is never written again. The action depends on where its intact
 * frames end, compared with the marks of what was synced, and on what follows those frames:
 *
 * <table>
 *   <caption>The decision</caption>
 *   <tr><th>The intact frames end</th><th>After them</th><th>Action</th></tr>
 *   <tr><td>below a synced mark</td><td>anything</td><td>damage: stop, and change nothing</td></tr>
 *   <tr><td>at or above every mark</td><td>zeros</td><td>rewrite the unsynced frames into a new segment</td></tr>
 *   <tr><td>at or above every mark</td><td>other bytes</td>
 *       <td>a torn tail: copy it to kept/, warn, then the same</td></tr>
 * </table>
 *
 * Unsynced frames are rewritten, not synced in place, because an fsync that is retried after a failure proves nothing.
 */
record Recovery(StoreDirectory directory, LogOptions options, Control control) {
    /** Why the log cannot be appended to as it is. */
    enum Trigger {
        /** The machine restarted, or the store is a copy, so the control file cannot be trusted. */
        NEW_EPOCH,
        /** A writer died or failed in its turn, and may have left part of a frame. */
        DEAD_WRITER,
        FAILED_FSYNC,
        /** The segment is not as the control file describes it. */
        MISMATCH
    }

    SegmentEnd run(Trigger trigger, long witnessedSeq) throws IOException {
        LogScan scan = LogScan.of(directory, Math.max(witnessedSeq, control.get(Control.Mark.SYNCED)));
        long lastSeq = scan.last().seq();
        // A write that was acknowledged in no-sync mode may be lost only to a restart or a failed fsync. Any other loss
        // is damage.
        if (control.current() && trigger != Trigger.FAILED_FSYNC && lastSeq < control.get(Control.Mark.UNSYNCED_ACK)) {
            throw LogCursor.unreadable(directory, scan.last().segment().file(directory.log()), lastSeq + 1);
        }
        if (scan.tornBytes() > 0) {
            keepTornTail(scan);
        }
        if (lastSeq < control.get(Control.Mark.HEAD)) {
            control.cut();
        }
        SegmentEnd end = rewriteUnsynced(scan);
        if (trigger == Trigger.NEW_EPOCH) {
            // The process that created or copied the store may not have synced these directories.
            for (Path above : List.of(directory.path(), directory.parent())) {
                options.disk().syncDirectory(above);
            }
        }
        control.reset(end);
        SegmentId.deleteReplaced(directory.log());
        return end;
    }

    private SegmentEnd rewriteUnsynced(LogScan scan) throws IOException {
        SegmentId old = scan.last().segment();
        try (SegmentReader reader = new SegmentReader(directory.log(), old)) {
            Frame frame = nextOf(reader);
            while (frame.lastSeq() < scan.syncedSeq()) {
                frame = nextOf(reader);
            }
            try (NewSegment fresh =
                    new NewSegment(options.disk(), directory.log(), old.generation() + 1, frame.tip())) {
                while (frame.lastSeq() < scan.last().seq()) {
                    frame = nextOf(reader);
                    fresh.append(frame);
                }
                return fresh.install();
            }
        }
    }

    private static Frame nextOf(SegmentReader reader) throws IOException {
        Frame frame = reader.next();
        if (frame == null) {
            throw new IOException(reader.path() + " changed while it was being recovered");
        }
        return frame;
    }

    private void keepTornTail(LogScan scan) throws IOException {
        Path kept;
        try (InputStream in = Files.newInputStream(scan.last().segment().file(directory.log()))) {
            in.skipNBytes(scan.last().endOffset());
            byte[] torn = in.readNBytes((int) Math.min(scan.tornBytes(), Limits.FILE_BYTES));
            String name = "after-" + scan.last().seq() + ".bin";
            kept = directory.keep(
                    options.disk(), name, "torn", options.clock().instant(), new ByteArrayInputStream(torn));
        }
        options.warnings()
                .accept("the log ended in an unfinished write after seq "
                        + scan.last().seq() + "; its " + scan.tornBytes() + " bytes are kept in " + kept);
    }
}
