package dev.foldlog.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.base.threads.Threads;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.Flush;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.FrameBuilder;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.EncodedTransaction;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.log.transaction.TransactionDecoder;
import dev.foldlog.internal.log.transaction.TransactionEncoder;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;
import org.jspecify.annotations.Nullable;

class CommitterTest {
    /** What happens in one attempt to commit a batch. */
    enum Fate {
        DECIDES_ALL,
        DECIDES_ONE,
        DECIDES_ONE_LARGE,
        DECIDES_NONE,
        FAILS_TO_PREPARE,
        FAILS_TO_DECIDE,
        FAILS_TO_APPEND,
        FAILS_TO_REPLY
    }

    /** How a proposal is handed in. Two heavy proposals fill a batch. */
    enum Handing {
        QUEUED,
        QUEUED_HEAVY,
        BLOCKING
    }

    private final Queue<Fate> fates = new ConcurrentLinkedQueue<>();
    private final List<Numbered> answered = new CopyOnWriteArrayList<>();
    private final List<Integer> batchSizes = new CopyOnWriteArrayList<>();
    private final Semaphore mayPrepare = new Semaphore(0);
    private volatile Runnable afterReplies = () -> {};
    private volatile boolean diskIsFull;
    private volatile boolean held;
    private Path directory;
    private LogReader log;
    private Committer<Numbered> committer;

    @BeforeTry
    void open() throws IOException {
        fates.clear();
        answered.clear();
        directory = Files.createTempDirectory("committer");
        StoreDirectory store = StoreDirectory.beside(directory.resolve("db.json"));
        LogOptions options = new LogOptions(
                true,
                LogOptions.TIMEOUT,
                LogOptions.SEGMENT_BYTES,
                new FillableDisk(),
                Clock.systemUTC(),
                warning -> {},
                LogOptions.Progress.NONE);
        LogCreation.create(store, options, first -> first.accept(put(-1, 1)));
        log = new LogReader(store, options, () -> 0);
        committer = new Committer<>(log.openWriter(), options, new ScriptedDecider());
    }

    @AfterTry
    void close() throws IOException {
        letGo();
        committer.close();
        Disk.deleteTree(directory);
    }

    @Property(tries = 40, seed = "20270102")
    void eachProposalIsAnsweredOnceAndInOrderAndIsLoggedUnlessItWasRefused(
            @ForAll @Size(min = 1, max = 20) List<Handing> handings, @ForAll @Size(max = 12) List<Fate> script) {
        fates.addAll(script);
        List<Numbered> proposals = new ArrayList<>();
        hold(); // Queued proposals pile up, so that batches have several.
        for (Handing handing : handings) {
            Numbered proposal = new Numbered(proposals.size(), handing == Handing.QUEUED_HEAVY ? 600_000 : 1);
            proposals.add(proposal);
            if (handing == Handing.BLOCKING || proposals.size() % 5 == 0) {
                letGo();
                committer.commit(proposal);
                proposal.await();
                hold();
            } else {
                committer.submit(proposal);
            }
        }
        letGo();
        committer.close();

        assertThat(answered).isEqualTo(proposals);
        assertThat(loggedNumbers())
                .isEqualTo(proposals.stream()
                        .filter(proposal -> !proposal.wasRefused())
                        .map(proposal -> proposal.number)
                        .toList());
        assertThat(proposals).allMatch(proposal -> proposal.folded == !proposal.wasRefused());
    }

    @Example
    void aLoneCallerCommitsOnItsOwnThreadAgainAfterOneHandOver() {
        Thread caller = Thread.currentThread();
        AtomicInteger begun = new AtomicInteger();
        Numbered handedOver = new Numbered(0, 1);
        // The committer's thread keeps the files until the caller that it has answered is blocked in its next commit.
        afterReplies = () -> {
            int last = answered.get(answered.size() - 1).number;
            if (!Thread.currentThread().equals(caller) && last >= 0 && last < 10) {
                await(() -> begun.get() > last && caller.getState() != Thread.State.RUNNABLE);
            }
        };
        occupyTheCommitter();
        committer.commit(handedOver);
        letGo();
        handedOver.await();

        for (int number = 1; number <= 10; number++) {
            Numbered proposal = new Numbered(number, 1);
            begun.set(number);
            committer.commit(proposal);
            proposal.await();
        }

        assertThat(handedOver.thread).isNotSameAs(caller);
        assertThat(answered.subList(2, answered.size()))
                .filteredOn(proposal -> caller.equals(proposal.thread))
                .hasSize(10);
    }

    @Example
    void blockingCallersWhoMeetABusyCommitterShareOneBatch() {
        occupyTheCommitter();
        for (int number = 0; number < 3; number++) {
            Numbered proposal = new Numbered(number, 1);
            Thread caller = Threads.daemon("caller", () -> committer.commit(proposal));
            caller.start();
            await(() -> !caller.isAlive());
        }
        letGo();
        committer.awaitIdle();

        assertThat(batchSizes).containsExactly(1, 3);
    }

    private void occupyTheCommitter() {
        hold();
        committer.submit(new Numbered(-1, 1));
        await(mayPrepare::hasQueuedThreads);
    }

    private void hold() {
        mayPrepare.drainPermits();
        held = true;
    }

    private void letGo() {
        held = false;
        mayPrepare.release();
    }

    private static void await(BooleanSupplier condition) {
        for (Patience patience = new Patience(Duration.ofSeconds(20)); !condition.getAsBoolean(); ) {
            assertThat(patience.pause()).as("the condition came true in time").isTrue();
        }
    }

    private List<Integer> loggedNumbers() {
        List<Integer> numbers = new ArrayList<>();
        try (LogCursor cursor = log.cursorAfter(1)) {
            while (cursor.seq() < log.appendedSeq()) {
                cursor.next()
                        .forEachTransaction(
                                new TransactionDecoder(),
                                1,
                                logged -> numbers.add(
                                        Integer.parseInt(logged.events().get(0).key())));
            }
        }
        return numbers;
    }

    private static EncodedTransaction put(int number, int valueBytes) {
        return TransactionEncoder.encode(
                Origin.here(), List.of(Event.put(Cause.PUT, "", Integer.toString(number), new byte[valueBytes])));
    }

    private final class Numbered implements Submission {
        final int number;
        final int weightBytes;
        final CompletableFuture<Optional<Throwable>> reply = new CompletableFuture<>();
        volatile @Nullable Thread thread;

        /** Whether the decider's state, had it any, would include this proposal. */
        volatile boolean folded;

        Numbered(int number, int weightBytes) {
            this.number = number;
            this.weightBytes = weightBytes;
        }

        @Override
        public int weightBytes() {
            return weightBytes;
        }

        @Override
        public boolean demandsSync() {
            return false;
        }

        @Override
        public void fail(Throwable failure) {
            answer(failure);
        }

        void answer(@Nullable Throwable failure) {
            thread = Thread.currentThread();
            answered.add(this);
            reply.complete(Optional.ofNullable(failure));
        }

        void await() {
            reply.orTimeout(20, TimeUnit.SECONDS).join();
        }

        /** Returns whether the caller was told that nothing was written. */
        boolean wasRefused() {
            return reply.join()
                    .filter(failure -> !(failure instanceof StoreIoException io && io.outcomeUnknown()))
                    .isPresent();
        }

        @Override
        public String toString() {
            return "#" + number;
        }
    }

    private final class ScriptedDecider implements Decider<Numbered> {
        private Fate fate = Fate.DECIDES_ALL;

        @Override
        public void prepare(List<Numbered> batch) {
            if (held) {
                mayPrepare.acquireUninterruptibly();
            }
            batchSizes.add(batch.size());
            fate = Objects.requireNonNullElse(fates.poll(), Fate.DECIDES_ALL);
            if (fate == Fate.FAILS_TO_PREPARE) {
                throw new InternalError("cannot prepare");
            }
        }

        @Override
        public BatchDecision decide(List<Numbered> batch, FrameBuilder frame) {
            List<Numbered> covered =
                    batch.subList(0, fate == Fate.DECIDES_ALL ? batch.size() : fate == Fate.DECIDES_NONE ? 0 : 1);
            // A large value needs more space than is reserved, and so meets the full disk.
            diskIsFull = fate == Fate.FAILS_TO_APPEND;
            int valueBytes = diskIsFull ? 2_000_000 : fate == Fate.DECIDES_ONE_LARGE ? Committer.LARGE_FRAME_BYTES : 1;
            covered.forEach(proposal -> frame.add(put(proposal.number, valueBytes)));
            boolean failsToReply = fate == Fate.FAILS_TO_REPLY;
            if (fate == Fate.FAILS_TO_DECIDE) {
                throw new IllegalStateException("cannot decide");
            }
            covered.forEach(proposal -> proposal.folded = true);
            return new BatchDecision() {
                @Override
                public int covered() {
                    return covered.size();
                }

                @Override
                public boolean maySettleLate() {
                    return true;
                }

                @Override
                public void abandon() {
                    diskIsFull = false;
                    covered.forEach(proposal -> proposal.folded = false);
                }

                @Override
                public void settle(@Nullable Throwable failure) {
                    if (failsToReply) {
                        throw new IllegalStateException("cannot reply");
                    }
                    covered.forEach(proposal -> proposal.answer(failure));
                    afterReplies.run();
                }
            };
        }

        @Override
        public void refuse(List<Numbered> batch, Throwable failure) {
            batch.forEach(proposal -> proposal.answer(failure));
        }
    }

    /** Skips fsyncs, which only cost time here. */
    private final class FillableDisk extends Disk {
        @Override
        public void sync(Path file, Flush flush) {}

        @Override
        public void syncDirectory(Path path) {}

        @Override
        public void write(Path file, RandomAccessFile descriptor, byte[] bytes, int from, int length)
                throws IOException {
            if (diskIsFull) {
                throw new IOException("No space left on device");
            }
            super.write(file, descriptor, bytes, from, length);
        }
    }
}
