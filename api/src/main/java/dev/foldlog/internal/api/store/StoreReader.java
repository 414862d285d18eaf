package dev.foldlog.internal.api.store;

import dev.foldlog.error.DamagedException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.api.cluster.Cluster;
import dev.foldlog.internal.api.settings.Settings;
import dev.foldlog.internal.base.advice.Advice;
import dev.foldlog.internal.compactor.adopt.Adoption;
import dev.foldlog.internal.compactor.backup.Backup;
import dev.foldlog.internal.compactor.publish.Witnesses;
import dev.foldlog.internal.log.LogCursor;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.Watch;
import dev.foldlog.internal.log.disk.ScratchDirectory;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.maintenance.Upgrade;
import dev.foldlog.internal.projector.history.History;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.commit.Appender;
import dev.foldlog.internal.writer.commit.CommitGate;
import dev.foldlog.internal.writer.commit.StateWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The reading half of a store. Unless it is on a cluster, it takes no lock and creates nothing; a file that has no log
 * yet is read as it is.
 */
public final class StoreReader implements AutoCloseable {
    private final StoreDirectory directory;
    private final Settings settings;
    private final LogReader log;
    private final Projector projector;
    private final VisibleEdits edits;
    private final OwnWrites ownWrites = new OwnWrites();
    private volatile boolean hasLog;
    private volatile boolean closed;
    private volatile boolean closing;
    private volatile boolean onCluster;

    /** The backup of which the directory is a private copy. */
    private @Nullable Path backup;

    private @Nullable ScratchDirectory unpacked;

    private volatile Cluster.@Nullable Host upstream;

    /** What a reader of a store on a cluster catches up with, if it has no writer. */
    private @Nullable Appender own;

    public StoreReader(StoreDirectory directory, Settings settings) {
        this.directory = directory;
        this.settings = settings;
        this.log = Witnesses.openLog(directory, settings.log());
        this.projector = new Projector(log);
        this.edits = new VisibleEdits(log, projector);
    }

    public static StoreReader open(Path source, Settings settings) {
        if (!Backup.isOne(source)) {
            return open(StorePaths.ofSource(source), source, settings);
        }
        try {
            ScratchDirectory scratch = ScratchDirectory.create();
            try {
                StoreReader reader = open(Backup.unpack(source, scratch), source, settings);
                reader.backup = source.toAbsolutePath();
                reader.unpacked = scratch;
                return reader;
            } catch (RuntimeException | Error e) {
                scratch.close();
                throw e;
            }
        } catch (IOException e) {
            throw new StoreIoException("unpack " + source, e);
        }
    }

    private static StoreReader open(StoreDirectory directory, Path source, Settings settings) {
        StoreReader reader = new StoreReader(directory, settings);
        if (!reader.hasLog() && !Files.exists(reader.directory.file())) {
            throw new NotFoundException("there is no store or file at " + source);
        }
        if (reader.directory.isOnCluster() && !settings.localReads() && !Files.isDirectory(source)) {
            reader.own = reader.connect(CommitGate.OPEN);
        }
        return reader;
    }

    /** Returns an appender for this store. On a cluster, reads catch up through it from now on. */
    Appender connect(CommitGate gate) {
        Upgrade.run(directory, settings.log());
        onCluster = directory.isOnCluster();
        Appender appender = newAppender(gate);
        upstream = !settings.localReads() && appender instanceof Cluster.Host host ? host : null;
        return appender;
    }

    Appender newAppender(CommitGate gate) {
        Appender local = new StateWriter(log, projector, onCluster ? CommitGate.OPEN : gate);
        try {
            return onCluster ? Cluster.load().open(log, projector, local, gate) : local;
        } catch (RuntimeException e) {
            local.close();
            throw e;
        }
    }

    VisibleEdits edits() {
        return edits;
    }

    /** Returns why the file cannot be taken in, if it holds a save that does not parse. */
    public Optional<String> fileProblem() throws IOException {
        return edits.problem();
    }

    OwnWrites ownWrites() {
        return ownWrites;
    }

    /**
     * Waits until the local log has this thread's writes, and on a cluster, every write that was acknowledged anywhere.
     */
    public void catchUp() {
        ownWrites.await();
        Appender cluster = upstream;
        if (cluster != null) {
            cluster.catchUp();
        }
    }

    /** See {@link Watch#awaitBeyond}. It fails if this host's topic will give it nothing more. */
    public long awaitBeyond(long seq, Duration limit, BooleanSupplier stopped) {
        Cluster.Host host = upstream;
        return Watch.awaitBeyond(log(), seq, limit, () -> {
            if (endsWaits() || stopped.getAsBoolean()) {
                return true;
            }
            if (host != null) {
                host.requireLive();
            }
            return false;
        });
    }

    /** Returns whether the caller must stop waiting, because its thread is interrupted or the store is being closed. */
    public boolean endsWaits() {
        return closing || Thread.currentThread().isInterrupted();
    }

    /** Runs work that may wait. If the store is closed while it runs, that ends the work and is no error. */
    public void untilClosed(Runnable work) {
        hasLog(); // A store that was closed before is an error all the same.
        try {
            work.run();
        } catch (IllegalStateException e) {
            if (!closing) {
                throw e;
            }
        }
    }

    public boolean isClosing() {
        return closing;
    }

    /** Ends every wait for new transactions. Closing starts with this, since it may take a while. */
    void beginClosing() {
        closing = true;
    }

    /** Returns the state after this thread's writes, without waiting for a cluster. */
    public View localState() {
        ownWrites.await();
        return projector.at(log().visibleSeq());
    }

    public Optional<Cluster.HostStatus> topic() {
        Cluster.Host host = upstream;
        return host != null
                ? Optional.of(host.status())
                : directory.isOnCluster() ? Cluster.load().status(log()) : Optional.empty();
    }

    public StoreDirectory directory() {
        return directory;
    }

    /** Returns the backup that this reads, if it reads one. */
    public @Nullable Path backup() {
        return backup;
    }

    public Settings settings() {
        return settings;
    }

    /** Returns the time by the store's clock. */
    public long nowMillis() {
        return settings.log().clock().millis();
    }

    public Projector projector() {
        return projector;
    }

    public boolean hasLog() {
        if (closed) {
            throw new IllegalStateException("the store is closed");
        }
        if (!hasLog) {
            hasLog = directory.exists();
        }
        return hasLog;
    }

    public LogReader log() {
        if (!hasLog()) {
            throw new NotFoundException(directory.file() + " has no log yet; " + Advice.START_LOG + " starts one");
        }
        return log;
    }

    /** Returns the seq after every write acknowledged so far. */
    public long head() {
        LogReader open = log();
        catchUp();
        return open.visibleSeq();
    }

    /** Returns the state after every write acknowledged so far, and every edit of the file. */
    public View current() {
        return current(false);
    }

    /** Like {@link #current()}, for a caller who reads one record and then drops the view. */
    public View currentForOneRecord() {
        return current(true);
    }

    private View current(boolean forOneRecord) {
        if (!hasLog()) {
            return Adoption.preview(directory.file(), settings.adopt());
        }
        catchUp();
        long nowNanos = System.nanoTime();
        View edited = edits.unlogged(nowNanos);
        if (edited != null) {
            return edited;
        }
        return forOneRecord ? projector.currentForOneRecord(nowNanos) : projector.current(nowNanos);
    }

    /** Like {@link #current}, but looks at the file however recent the last look was. */
    public View currentAfterLook() {
        View edited = hasLog() ? edits.look() : null;
        return edited != null ? edited : current();
    }

    /** Takes in any edit if this handle writes. Otherwise returns the state with that edit, if there is one. */
    public @Nullable View unloggedEdit() {
        return hasLog() ? edits.unlogged(System.nanoTime()) : null;
    }

    /** Like {@link #current}, with the writes that still wait for their fsync. */
    View appended() {
        try {
            return onCluster || !hasLog() ? current() : projector.appended();
        } catch (DamagedException e) {
            // A failed fsync may have lost them. Any real damage is met again.
            return current();
        }
    }

    public View at(long seq) {
        return projector.at(existing(seq));
    }

    /** Like {@link #at}, for a seq that a user asked for, and which may be long ago. */
    public View past(long seq) {
        if (seq < log().baseSeq() && seq > 0) {
            throw LogCursor.pruned(directory, log.baseSeq());
        }
        return projector.lazilyAt(existing(seq));
    }

    /** Returns the seq, or refuses one that the log does not have. */
    public long existing(long seq) {
        long head = head();
        if (seq < 1 || seq > head) {
            throw new NotFoundException(
                    "there is no seq " + seq + " in " + directory.file() + ": its history runs from 1 to " + head);
        }
        return seq;
    }

    /** Returns the seq that was the head at a time. */
    public long seqAt(Instant time) {
        catchUp();
        long seq = history().seqAt(History.millis(time));
        if (seq == 0) {
            throw new NotFoundException("the history of " + directory.file() + " starts after " + time);
        }
        return seq;
    }

    public History history() {
        return new History(log());
    }

    @Override
    public void close() {
        beginClosing();
        closed = true;
        try (ScratchDirectory scratch = unpacked) {
            if (own != null) {
                own.close();
            }
            projector.close();
        } catch (IOException e) {
            throw new StoreIoException("delete " + directory.parent(), e);
        }
    }
}
