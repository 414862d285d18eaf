package dev.foldlog.internal.log;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.control.Control;
import dev.foldlog.internal.disk.StoreDirectory;
import dev.foldlog.internal.lock.Guard;
import dev.foldlog.internal.lock.Patience;
import dev.foldlog.internal.segment.ChronicleRuntime;
import dev.foldlog.internal.segment.NewSegment;
import dev.foldlog.internal.segment.SegmentId;
import dev.foldlog.internal.transaction.Tip;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds every writer off while the log's files are changed other than by appending. It needs no healthy log. */
public final class Surgery implements AutoCloseable {
    private final Deque<Closeable> held = new ArrayDeque<>();
    private final StoreDirectory directory;
    private final LogOptions options;
    private @Nullable Control control;

    private Surgery(StoreDirectory directory, LogOptions options) {
        this.directory = directory;
        this.options = options;
    }

    /** Waits until no process is writing a checkpoint, appending or syncing. */
    public static Surgery begin(StoreDirectory directory, LogOptions options) throws IOException {
        ChronicleRuntime.requireJvmFlags();
        Surgery surgery = new Surgery(directory, options);
        try {
            Guard guard = Guard.open(directory);
            surgery.held.push(guard);
            Patience patience = new Patience(options.timeout());
            for (Guard.Part part : List.of(Guard.Part.CHECKPOINT, Guard.Part.APPEND, Guard.Part.SYNC)) {
                Guard.Hold hold = guard.await(part, patience);
                if (hold == null) {
                    throw patience.timedOut(directory.guard(), "held by a process that is writing the store");
                }
                surgery.held.push(hold);
            }
            surgery.control = Control.openForWriting(directory, options.disk());
            surgery.control.appendHolder().sign(options.clock().millis());
            return surgery;
        } catch (IOException | RuntimeException e) {
            surgery.close();
            throw e;
        }
    }

    /** Starts a segment that will replace all that follows {@code tip}. */
    public NewSegment replaceAfter(Tip tip) throws IOException {
        directory.access().createDirectory(directory.log());
        List<SegmentId> all = SegmentId.listAll(directory.log());
        long generation = Math.max(
                all.isEmpty() ? 0 : all.get(all.size() - 1).generation(),
                requireNonNull(control).get(Control.Field.GENERATION) & Integer.MAX_VALUE);
        return new NewSegment(options.disk(), directory.log(), generation + 1, tip);
    }

    /** Puts that segment in place. If this stops midway, the next writer finds {@code CHANGING} set. */
    public void install(NewSegment segment) throws IOException {
        Control shared = requireNonNull(control);
        shared.set(Control.Field.CHANGING, 1);
        shared.cut();
        shared.reset(segment.install());
        shared.cut();
        SegmentId.deleteReplaced(directory.log());
    }

    @Override
    public void close() throws IOException {
        while (!held.isEmpty()) {
            held.pop().close();
        }
    }
}
