package dev.foldlog.internal.api.store;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.api.cluster.Cluster;
import dev.foldlog.internal.api.settings.Settings;
import dev.foldlog.internal.base.advice.Advice;
import dev.foldlog.internal.compactor.adopt.Adoption;
import dev.foldlog.internal.compactor.compact.Compactor;
import dev.foldlog.internal.compactor.share.FileKeeper;
import dev.foldlog.internal.compactor.share.JobAwareWriter;
import dev.foldlog.internal.compactor.share.Jobs;
import dev.foldlog.internal.compactor.share.SharingGate;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.style.Format;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.writer.commit.Appender;
import dev.foldlog.internal.writer.commit.CommitGate;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Rekey;
import dev.foldlog.internal.writer.request.Outcome;
import dev.foldlog.internal.writer.request.Request;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A store that is open for writing: its reader, its committer and its compactor. Thread-safe. */
public final class OpenStore implements AutoCloseable {
    private final StoreReader reader;
    private final Appender writer;
    private final FileKeeper keeper;
    private final Jobs jobs;
    private final Compactor compactor;
    private final Turns turns = new Turns();
    private final boolean created;
    private final AtomicBoolean closed = new AtomicBoolean();

    private OpenStore(StoreDirectory directory, Settings settings, boolean created) {
        this.created = created;
        this.reader = new StoreReader(directory, settings);
        LogReader log = reader.log();
        Projector projector = reader.projector();
        this.keeper = new FileKeeper(log, projector, () -> reader.newAppender(CommitGate.OPEN));
        this.jobs = new Jobs(log, projector, keeper);
        this.writer = new JobAwareWriter(reader.connect(new SharingGate(log, projector, keeper)), keeper, jobs);
        reader.edits().takeInThrough(keeper, jobs);
        this.compactor = new Compactor(log, projector, writer, keeper, jobs, settings.publishes());
    }

    /** Opens a store, and first adopts or creates its file if it has no log. */
    public static OpenStore open(Path file, Settings settings) {
        return open(file, settings, Origin.here());
    }

    /** Like {@link #open(Path, Settings)}, and says who the history names for an adoption. */
    public static OpenStore open(Path file, Settings settings, Origin adopter) {
        StoreDirectory directory = StorePaths.ofFile(file);
        directory.requireUsablePlace();
        if (settings.kafka() != null) {
            Cluster.load().attach(directory, settings.kafka(), settings, false);
        }
        boolean created = !directory.exists() && Adoption.adopt(directory, settings.log(), settings.adopt(), adopter);
        OpenStore store = new OpenStore(directory, settings, created);
        try {
            store.requireFormat(settings.adopt().format());
            store.declare(settings);
            if (settings.kafka() != null) {
                store.compactor.publish();
            } else if (created && settings.publishes() && !Files.exists(directory.file())) {
                store.compactor.tryPublish();
            }
            return store;
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
    }

    private void requireFormat(@Nullable Format named) {
        Format actual =
                named == null ? null : reader.current().layout().envelope().format();
        if (named != actual) {
            throw new InvalidInputException(reader.directory().file() + " is a store in " + actual + ", not " + named
                    + "; " + Advice.CONVERT + " converts it");
        }
    }

    private void declare(Settings settings) {
        List<Operation> declarations = new ArrayList<>();
        settings.adopt()
                .keyFields()
                .forEach((pointer, field) -> declarations.add(new Rekey(
                        Pointer.parse(pointer), field, settings.adopt().duplicates())));
        settings.declarations().forEach((sharing, holds) -> declarations.add(sharing.declare(holds)));
        if (!declarations.isEmpty()) {
            write(declarations);
        }
    }

    public StoreReader reader() {
        return reader;
    }

    public Compactor compactor() {
        requireOpen();
        return compactor;
    }

    /** Returns whether the caller is part of a job already. */
    public boolean isInJob() {
        return jobs.current() != null;
    }

    /** See {@link Jobs#begin}. The file shows this handle's earlier writes when it starts. */
    public Jobs.Held beginJob(String name, Duration staleAfter, boolean exclusive, Consumer<String> onWait) {
        requireOpen();
        reader.ownWrites().await();
        writer.catchUp();
        writer.sync();
        return jobs.begin(name, staleAfter, exclusive, onWait, reader::endsWaits);
    }

    /** Returns whether this handle started the log. */
    public boolean created() {
        return created;
    }

    public Outcome write(Request request) {
        requireOpen();
        return writer.write(request);
    }

    /** Writes under the handle's own actor and note, and with no request id. */
    public void write(List<Operation> operations) {
        write(new Request(operations, reader.settings().origin(), null));
    }

    /** See {@link Appender#submit}. If {@code forUsers}, this thread's next read waits for the write. */
    public <R> CompletableFuture<R> submit(Request request, Function<Outcome, R> answer, boolean forUsers) {
        requireOpen();
        return writer.submit(request, forUsers ? reader.ownWrites().track(writer, answer) : answer, forUsers);
    }

    /** Waits for this thread's turn at a record, or with null at a collection. */
    Turns.Turn takeTurn(Pointer collection, @Nullable String key) {
        // Those in the line may be waiting for this thread's job to end.
        return jobs.ofThisThread() != null ? turns.outOfLine() : turns.take(Arrays.asList(collection.text(), key));
    }

    /** Takes in any edit, as a commit would. */
    void takeInEdits() {
        keeper.takeInEdits(jobs.current());
    }

    /** Waits until all that any process has appended is on disk. */
    void sync() {
        requireOpen();
        writer.sync();
    }

    private void requireOpen() {
        if (closed.get()) {
            throw new IllegalStateException("the store is closed");
        }
    }

    /** Waits for the writes in flight, and publishes them. */
    @Override
    public synchronized void close() {
        if (closed.compareAndSet(false, true)) {
            reader.beginClosing();
            try (reader;
                    writer;
                    compactor) {
                writer.drain();
            }
        }
    }
}
