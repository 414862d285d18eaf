package dev.foldlog.internal.log;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.advice.Advice;
import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.log.control.Control;
import dev.foldlog.internal.log.disk.Access;
import dev.foldlog.internal.log.disk.AccessTemplate;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.FrameFiller;
import dev.foldlog.internal.log.lock.Guard;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.log.segment.ChronicleRuntime;
import dev.foldlog.internal.log.segment.NewSegment;
import dev.foldlog.internal.log.segment.SegmentEnd;
import dev.foldlog.internal.log.transaction.EncodedTransaction;
import dev.foldlog.internal.log.transaction.Tip;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Creates a log with its first transactions, all or nothing, however many processes try at once. */
public final class LogCreation {
    /** Writes the transactions that a new log starts with. */
    public interface FirstTransactions {
        /**
         * Passes each transaction to {@code log}. Any other file that must exist before the log does is also written
         * and synced here.
         */
        void writeTo(Consumer<EncodedTransaction> log) throws IOException;
    }

    private LogCreation() {}

    /** Returns false if another process created the log first. */
    public static boolean create(StoreDirectory directory, LogOptions options, FirstTransactions first) {
        ChronicleRuntime.requireJvmFlags();
        ChronicleRuntime.load();
        if (Files.exists(directory.restoreMark()) && !directory.exists()) {
            throw new StoreIoException(
                    "a restore of " + directory.file() + " has not finished; if it was stopped, run" + " it again and "
                            + Advice.FORCE + ", or delete " + directory.restoreMark() + " to start a new store");
        }
        try {
            Access.of(directory.file()).createDirectory(directory.path());
            directory.hideFromGit();
            try (Guard guard = Guard.open(directory)) {
                Patience patience = new Patience(options.timeout());
                while (!directory.exists()) {
                    try (Guard.Hold hold = guard.tryLock(Guard.Part.APPEND)) {
                        if (hold != null && !directory.exists()) {
                            build(directory, options, first);
                            return true;
                        }
                    }
                    if (!patience.pause()) {
                        throw patience.timedOut(directory.guard(), "held by a process that is creating the store");
                    }
                }
                return false;
            }
        } catch (IOException e) {
            throw new StoreIoException("create " + directory.path(), e);
        } catch (UncheckedIOException e) {
            throw new StoreIoException("create " + directory.path(), requireNonNull(e.getCause()));
        }
    }

    /**
     * Builds the log in {@code log.new}. The rename is the commit point: before it there is no store, and the next
     * attempt starts over.
     */
    private static void build(StoreDirectory directory, LogOptions options, FirstTransactions first)
            throws IOException {
        Disk disk = options.disk();
        Path draft = directory.path().resolve("log.new");
        Disk.deleteTree(draft);
        new AccessTemplate(directory).follow();
        directory.access().createDirectory(draft);
        directory.access().createDirectory(directory.kept());
        directory.access().createDirectory(directory.archive());
        directory.writeFormat(disk);
        SegmentEnd end;
        try (NewSegment segment = new NewSegment(disk, draft, 1, Tip.EMPTY)) {
            FrameFiller filler = new FrameFiller(segment::append, Tip.EMPTY);
            first.writeTo(transaction -> filler.add(transaction, options.clock().millis()));
            filler.flush();
            end = segment.install();
        }
        disk.syncDirectory(directory.path());
        disk.rename(draft, directory.log());
        disk.syncDirectory(directory.parent());
        Control.openForWriting(directory, disk).reset(end);
    }
}
