package dev.foldlog;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.DamagedException;
import dev.foldlog.error.FoldlogException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.LockTimeoutException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.api.settings.Settings;
import dev.foldlog.internal.api.store.Attempts;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.compactor.audit.Rebuild;
import dev.foldlog.internal.compactor.backup.Backup;
import dev.foldlog.internal.compactor.publish.PublishNotes;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.queue.Claim;
import dev.foldlog.internal.writer.request.Outcome;
import dev.foldlog.internal.writer.request.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;

/**
 * A JSON or TDL file that any number of threads and processes can write without losing anything.
 *
 * <ul>
 *   <li>A write is on disk when it returns. It survives any race, {@code kill -9}, a full disk and power loss.
 *   <li>The file is always one whole version, holds your data and nothing else, and follows within about a second.
 *   <li>Transactions are serializable. A read sees every write that was acknowledged before it began.
 *   <li>People and other programs may edit the file. An edit comes before every write that begins after it.
 * </ul>
 *
 * <pre>{@code
 * try (Store store = Store.open(Path.of("mail-queue.json"))) {
 *     Records<Mail> items = store.collection("items", Mail.class);
 *     items.put("m1", mail);
 *     items.update("m1", m -> m.withStatus("read"));
 * }
 * }</pre>
 *
 * <p>A store and all it returns are thread-safe, unless they say otherwise. An interrupt never cancels a read or a
 * write, or harms the store, and it stays set. It does end a wait for a queue's item, for a change or for {@code
 * FILE.lock}, and so does closing the store. Errors are {@link FoldlogException}s, except that using a closed store, or
 * writing through a read-only one, throws {@link IllegalStateException}.
 */
public final class Store implements AutoCloseable {
    private final StoreReader reader;
    private final @Nullable OpenStore writer;
    private final StoreOptions options;
    private final Set<Subscription> subscriptions = ConcurrentHashMap.newKeySet();

    private Store(StoreReader reader, @Nullable OpenStore writer, StoreOptions options) {
        this.reader = reader;
        this.writer = writer;
        this.options = options;
    }

    /** Opens a store for reading and writing. A file without a log is adopted, and a missing one is created. */
    public static Store open(Path file) {
        return open(file, StoreOptions.defaults());
    }

    /** Like {@link #open(Path)}, with options. */
    public static Store open(Path file, StoreOptions options) {
        Settings settings = options.settings();
        if (!options.creates()) {
            StoreReader.open(file, settings.local()).close();
        }
        OpenStore writer = OpenStore.open(file, settings, options.adopter());
        return new Store(writer.reader(), writer, options);
    }

    /**
     * Opens a store for reading. That takes no lock, creates nothing, and needs no JVM flags.
     *
     * @param source the file, with or without a log, its {@code .foldlog} directory, or a backup
     */
    public static Store openReadOnly(Path source) {
        return openReadOnly(source, StoreOptions.defaults());
    }

    /** Like {@link #openReadOnly(Path)}, with options. */
    public static Store openReadOnly(Path source, StoreOptions options) {
        return new Store(StoreReader.open(source, options.settings()), null, options);
    }

    /** Returns the store's file, with symbolic links followed. For a backup, that is the backup itself. */
    public Path file() {
        return requireNonNullElse(reader.backup(), reader.directory().file());
    }

    /** Returns whether {@link #close} has been called. That tells a wait that it ended from one that timed out. */
    public boolean isClosed() {
        return reader.isClosing();
    }

    /** Returns whether this handle was opened on a backup. */
    public boolean isBackup() {
        return reader.backup() != null;
    }

    /** Returns whether this handle started the log, by adopting or creating the file. */
    public boolean isNew() {
        return writer != null && writer.created();
    }

    /**
     * Returns a collection. A missing one is empty, and is created by its first write.
     *
     * @param name a top-level name, a JSON Pointer such as {@code /master/tasks}, or {@code ""} for the top level
     *     itself
     * @param type any class that Jackson maps, {@code JsonNode}, or {@code byte[]} for raw JSON
     */
    public <T> Records<T> collection(String name, Class<T> type) {
        return new Records<>(this, Pointer.ofCollection(name), options.codec(type), WriteOptions.none());
    }

    /** Like {@link #collection(String, Class)}, for a generic type. */
    public <T> Records<T> collection(String name, TypeReference<T> type) {
        return new Records<>(this, Pointer.ofCollection(name), options.codec(type), WriteOptions.none());
    }

    /** Like {@link #collection(String, Class)}, with a mapper of your own. */
    public <T> Records<T> collection(String name, Codec<T> codec) {
        return new Records<>(this, Pointer.ofCollection(name), options.codec(codec), WriteOptions.none());
    }

    /** Returns a collection as a work queue. The arguments are those of {@link #collection(String, Class)}. */
    public <T> WorkQueue<T> queue(String name, Class<T> type) {
        return new WorkQueue<>(this, Pointer.ofCollection(name), options.codec(type), WriteOptions.none());
    }

    /** Like {@link #queue(String, Class)}, for a generic type. */
    public <T> WorkQueue<T> queue(String name, TypeReference<T> type) {
        return new WorkQueue<>(this, Pointer.ofCollection(name), options.codec(type), WriteOptions.none());
    }

    /** Like {@link #queue(String, Class)}, with a mapper of your own. */
    public <T> WorkQueue<T> queue(String name, Codec<T> codec) {
        return new WorkQueue<>(this, Pointer.ofCollection(name), options.codec(codec), WriteOptions.none());
    }

    /**
     * Reads and writes several records, all or nothing, and returns the transaction's seq.
     *
     * <p>{@code work} runs against a snapshot, with no lock held. Its writes commit if all that it read is unchanged,
     * absent keys and listed collections included; otherwise it runs again, so it should have no other effects.
     *
     * @throws ConflictException if it has not got through by the end of the store's timeout
     */
    public long transact(Consumer<Transaction> work) {
        return transact(WriteOptions.none(), work);
    }

    /** Like {@link #transact(Consumer)}, with an actor, a note or a request id. */
    public long transact(WriteOptions writeOptions, Consumer<Transaction> work) {
        return Attempts.transact(reader, this::writer, request(List.of(), writeOptions), attempt(writeOptions, work))
                .seq();
    }

    /** Like {@link #transact(Consumer)}, but returns what the run of {@code work} that committed has returned. */
    public <T extends @Nullable Object> T transactAndGet(Function<Transaction, T> work) {
        return transactAndGet(WriteOptions.none(), work);
    }

    /**
     * Like {@link #transactAndGet(Function)}, with an actor or a note.
     *
     * @throws InvalidInputException if the options have a request id, since the value could not be given to a repeat
     */
    public <T extends @Nullable Object> T transactAndGet(WriteOptions writeOptions, Function<Transaction, T> work) {
        if (writeOptions.hasId()) {
            throw new InvalidInputException(
                    "the value of transactAndGet is not stored, so a repeat could not return it; "
                            + "with a request id, use transact, and write the value to a record");
        }
        List<T> values = new ArrayList<>(Collections.nCopies(1, null));
        transact(writeOptions, transaction -> values.set(0, work.apply(transaction)));
        return values.get(0);
    }

    /**
     * Applies steps as one transaction, all or nothing. Unlike {@link #transact}, it runs none of the caller's code,
     * and so never has to run again. The command line, the protocol and the server make all their writes this way.
     */
    public Applied apply(WriteOptions writeOptions, List<Step> steps) {
        return Answers.of(writer().write(requestOf(steps, writeOptions)));
    }

    /**
     * Like {@link #apply}, without waiting. One thread's requests take effect in the order of its calls, and many share
     * one fsync. Unlike the {@code Async} methods of {@link Records}, the thread's later reads do not wait for the
     * request.
     */
    public Submitted submit(WriteOptions writeOptions, List<Step> steps) {
        return new Submitted(writer().submit(requestOf(steps, writeOptions), Answers::of, false));
    }

    /**
     * Applies a step from {@link Steps#claim}, and again whenever an item may have become ready, until it gets one. It
     * gives up when the time is over, {@code giveUp} says so of the last empty answer, the thread is interrupted or the
     * store is closed.
     */
    public Applied awaitClaim(WriteOptions writeOptions, Step claim, Duration wait, Predicate<Answer.Claims> giveUp) {
        Request request = requestOf(List.of(claim), writeOptions);
        if (!(request.operations().get(0) instanceof Claim)) {
            throw new InvalidInputException("only a claim can be waited for");
        }
        return Answers.of(Queues.claim(writer(), request, wait, empty -> giveUp.test(Answers.of(empty))));
    }

    /** Starts long work on a private view. See {@link Job}. */
    public Job beginJob() {
        return new Job(this, new Transaction(current(), options, false, reader.nowMillis()));
    }

    /**
     * Runs {@code work} under {@code FILE.lock}, and returns its result. The file is current when it starts, unless it
     * holds a save that does not parse, which is left for the work to mend. It stays as it is unless the work changes
     * it or calls {@link #publish}. If the work returns, all that it did to the file applies, and removing the file
     * empties the store; if it throws, its deletions are held back.
     *
     * <p>Other writers, this handle's other threads among them, go on meanwhile. A field that one of them changes keeps
     * their value, and the work's is listed among the {@link #conflicts}.
     *
     * @param name what waiters are told
     * @throws LockTimeoutException if the lock stays taken, or an interrupt or closing the store ends the wait for it
     * @throws ConflictException if a part of what the work did was held back; the rest has been applied
     * @throws InvalidInputException if the work left a file that does not parse
     */
    public <T> T withLock(String name, Callable<T> work) throws Exception {
        return withLock(name, false, work);
    }

    /** Like {@link #withLock}, but other writers wait until the work is done, so that nothing conflicts with it. */
    public <T> T withExclusiveLock(String name, Callable<T> work) throws Exception {
        return withLock(name, true, work);
    }

    private <T> T withLock(String name, boolean exclusive, Callable<T> work) throws Exception {
        try (HeldLock lock = lock(name, exclusive, HeldLock.STALE_AFTER, waiting -> {})) {
            T result = work.call();
            lock.succeeded();
            return result;
        }
    }

    /**
     * Takes {@code FILE.lock} as {@link #withLock} does, and leaves it to the caller to close.
     *
     * @param exclusive whether other writers wait meanwhile
     * @param staleAfter the age at which a lock from another host may be broken; see {@link HeldLock#STALE_AFTER}
     * @param onWait is told once who has the lock, if the wait is long
     */
    public HeldLock lock(String name, boolean exclusive, Duration staleAfter, Consumer<String> onWait) {
        return new HeldLock(
                writer().beginJob(name, staleAfter, exclusive, onWait),
                reader.directory().jobLock());
    }

    /**
     * Returns whether the caller has {@code FILE.lock} already: this thread took it, or its holder started this
     * process.
     */
    public boolean holdsLock() {
        return writer().isInJob();
    }

    /** Returns what outside edits wanted and did not get. */
    public List<Conflict> conflicts() {
        return openConflicts(null).stream().toList();
    }

    /**
     * Selects conflicts to list or settle: those of a collection unless it is null, and of some keys unless there are
     * none.
     */
    public Conflicts openConflicts(@Nullable String collection, String... keys) {
        return new Conflicts(this, collection, Set.copyOf(List.of(keys)));
    }

    /** Gives an outside edit its way with one record, whatever the conflict's fields hold by now. */
    public void accept(Conflict conflict) {
        openConflicts(conflict.collection(), conflict.key()).accept();
    }

    /** Leaves a record as it is, and forgets what an outside edit wanted of it. */
    public void dismiss(Conflict conflict) {
        openConflicts(conflict.collection(), conflict.key()).dismiss();
    }

    /**
     * Returns whether the file holds a save that the history does not have yet. It is no matter whether that parses.
     */
    public boolean fileIsEdited() {
        return reader.hasLog() && PublishNotes.fileIsEdited(reader.directory());
    }

    /**
     * Returns the store with an outside edit that is not in the history yet, if there is one. A handle that writes
     * takes edits in, and so has one only while a job has the file.
     */
    public Optional<Snapshot> pendingEdit() {
        return Optional.ofNullable(reader.unloggedEdit()).map(view -> new Snapshot(view, reader, options));
    }

    /** Returns the store as it is now, for several reads that must agree. */
    public Snapshot snapshot() {
        return new Snapshot(reader.current(), reader, options);
    }

    /**
     * Returns the store as it was after a transaction.
     *
     * @throws NotFoundException if there is no such seq
     */
    public Snapshot at(long seq) {
        return new Snapshot(reader.past(seq), reader, options);
    }

    /**
     * Returns the store as it was at a time.
     *
     * @throws NotFoundException if its history starts later
     */
    public Snapshot at(Instant time) {
        return at(reader.seqAt(time));
    }

    /** Returns the transactions by their seqs and dates. */
    public Timeline timeline() {
        return new Timeline(reader);
    }

    /**
     * Starts reading the changes that the query selects, on the caller's thread.
     *
     * @param cursor a name to resume from, or null; only a handle that writes can {@linkplain Follower#run move} it
     */
    public Follower follow(HistoryQuery query, @Nullable String cursor) {
        return new Follower(reader, query, this::writer, cursor);
    }

    /** Passes each change that the query selects to {@code action}, oldest first. */
    public void history(HistoryQuery query, Consumer<Change> action) {
        query.forEach(reader, action);
    }

    /**
     * Passes each change that the query selects to {@code listener}, in order and without gaps: the past, then each as
     * it commits.
     */
    public Subscription subscribe(HistoryQuery query, Consumer<Change> listener) {
        return subscribe(follow(query, null), listener);
    }

    /**
     * Like {@link #subscribe(HistoryQuery, Consumer)}, but resumes where the last subscription with this cursor
     * stopped. After a crash the last changes may come again.
     */
    public Subscription subscribe(String cursor, HistoryQuery query, Consumer<Change> listener) {
        writer(); // A read-only handle is refused now, and not later on the subscription's thread.
        return subscribe(follow(query, cursor), listener);
    }

    private Subscription subscribe(Follower follower, Consumer<Change> listener) {
        Subscription subscription =
                new Subscription(follower, listener, reader.settings().log().warnings());
        subscriptions.add(subscription);
        subscriptions.removeIf(each -> each.ended().isDone());
        return subscription;
    }

    /**
     * Brings the file up to date now, rather than within a second, and returns the seq that it shows.
     *
     * @throws ConflictException if it holds someone's save that does not parse, which is left in place
     */
    public long publish() {
        return writer().compactor().publish();
    }

    /**
     * Like {@link #publish}, and also checks and renews the checkpoints, so that the next open is as quick as can be.
     */
    public long compact() {
        return compact(false);
    }

    /**
     * Like {@link #compact()}. With {@code force}, a save that does not parse is moved to {@code kept/} and replaced.
     */
    public long compact(boolean force) {
        return writer().compactor().compact(force);
    }

    /** Returns how far the log and the file have got, and who holds the locks. */
    public Status status() {
        return Inspection.status(reader);
    }

    /**
     * Recomputes every checksum and the whole hash chain, and checks the checkpoints and the file against a replay.
     * @param anchors from {@link #anchor}; the history up to each must be what it was then
     *
     * @throws DamagedException if anything is corrupt or was tampered with
     * @throws ConflictException if the file has an outside edit that is not yet taken in
     */
    public Verification verify(String... anchors) {
        return Inspection.verify(reader, List.of(anchors));
    }

    /** Returns {@code SEQ:HASH} of the head. Kept where no writer can reach it, it vouches for all history so far. */
    public String anchor() {
        return reader.history().tipAt(reader.head()).anchor();
    }

    /** Returns what changed from one seq to another. */
    public List<Difference> diff(long fromSeq, long toSeq) {
        List<Difference> steps = new ArrayList<>();
        at(fromSeq).diffTo(at(toSeq), (place, step) -> steps.add(step));
        return steps;
    }

    /** Makes the whole document what it was at a seq, in a new transaction, and returns that one's seq. */
    public long revert(long seq) {
        return apply(WriteOptions.none(), List.of(Step.revert(seq, "", null, List.of())))
                .seq();
    }

    /** Like {@link #revert(long)}, for some records of a collection, or with no keys for all of them. */
    public long revert(long seq, String collection, String... keys) {
        return apply(WriteOptions.none(), List.of(Step.revert(seq, "", collection, List.of(keys))))
                .seq();
    }

    /** Seals the log and compresses it now, rather than in the background. */
    public void archive() {
        writer().compactor().archive();
    }

    /**
     * Destroys the history before a seq, and keeps the state that it led to.
     *
     * @param force whether to pass a named cursor, whose follower then fails rather than skips
     * @throws ConflictException if a cursor is in the way
     */
    public void prune(long beforeSeq, boolean force) {
        HistoryRemoval.prune(writer(), beforeSeq, force);
    }

    /**
     * Deletes a record, and destroys its key and values in all history. Anchors stay valid, and the history says who
     * erased from which seqs.
     *
     * @throws NotFoundException if there never was such a record
     */
    public Erased erase(String collection, String key) {
        return HistoryRemoval.erase(writer(), Pointer.ofCollection(collection), key);
    }

    /** Writes the whole history to one new file, without stopping writers, and returns the anchor that it ends with. */
    public String backup(Path out) {
        return backup(out, false);
    }

    /** Like {@link #backup(Path)}, but may {@code replace} a file that is there, unless that is the store's own. */
    public String backup(Path out, boolean replace) {
        Path file = reader.directory().file();
        try {
            if (Files.exists(out) && Files.exists(file) && Files.isSameFile(out, file)) {
                throw new InvalidInputException(out + " is the store's own file; name another");
            }
        } catch (IOException e) {
            throw new StoreIoException("read " + out, e);
        }
        reader.catchUp();
        return Backup.write(reader.log(), out, replace).anchor();
    }

    /** Writes the document as it was at a seq to a new file, from the log alone. */
    public void rebuild(Path out, long seq) {
        rebuild(out, seq, false);
    }

    /** Like {@link #rebuild(Path, long)}, but may {@code replace} a file that is there. */
    public void rebuild(Path out, long seq, boolean replace) {
        Rebuild.write(reader.log(), reader.existing(seq), out, replace);
    }

    /** Writes the current document to a new file, from the log alone. */
    public void rebuild(Path out) {
        rebuild(out, reader.head());
    }

    /** Waits for the writes in flight, and until the file shows them. */
    @Override
    public void close() {
        subscriptions.forEach(Subscription::close);
        if (writer != null) {
            writer.close();
        } else {
            reader.close();
        }
    }

    byte[] encodeAny(Object value) {
        return options.encodeAny(value);
    }

    StoreReader reader() {
        return reader;
    }

    View current() {
        return reader.current();
    }

    View reading(boolean oneRecord) {
        return oneRecord ? reader.currentForOneRecord() : reader.current();
    }

    OpenStore writer() {
        if (writer == null) {
            throw new IllegalStateException("the store was opened read-only");
        }
        return writer;
    }

    Request request(List<Operation> operations, WriteOptions writeOptions) {
        return writeOptions.request(operations, reader.settings().origin());
    }

    Outcome write(List<Operation> operations, WriteOptions writeOptions) {
        return writer().write(request(operations, writeOptions));
    }

    <R> CompletableFuture<R> writeAsync(
            List<Operation> operations, WriteOptions writeOptions, Function<Outcome, R> answer) {
        return writer().submit(request(operations, writeOptions), answer, true);
    }

    private Request requestOf(List<Step> steps, WriteOptions writeOptions) {
        if (writeOptions.forced()) {
            throw new InvalidInputException("each step says for itself whether it is forced; use Steps.force()");
        }
        List<Operation> operations = new ArrayList<>(steps.size());
        for (Step step : steps) {
            operations.add(step.operation.apply(reader));
        }
        return request(operations, writeOptions);
    }

    /** Returns one run of {@code work} against a view, as the checks and writes that it comes to. */
    Function<View, List<Operation>> attempt(WriteOptions writeOptions, Consumer<Transaction> work) {
        return view -> {
            Transaction transaction = new Transaction(view, options, writeOptions.forced(), reader.nowMillis());
            work.accept(transaction);
            return transaction.finish();
        };
    }
}
