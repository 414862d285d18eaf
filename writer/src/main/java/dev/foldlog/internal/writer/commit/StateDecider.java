package dev.foldlog.internal.writer.commit;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.log.Committer;
import dev.foldlog.internal.log.Decider;
import dev.foldlog.internal.log.frame.FrameBuilder;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.projector.state.View;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides proposals under the append lock. State is loaded only for a batch that needs it. */
final class StateDecider implements Decider<Proposal<?>> {
    /** A frame is ended at this size, because decided transactions can be far larger than their requests. */
    private static final int FULL_FRAME_BYTES = 16 << 20;

    /** The pace of a writer that is past its allowance: 20 MB a second, which any compactor outruns. */
    private static final long SLOW_NANOS_PER_BYTE = 50;

    private final Projector projector;
    private final Notifier notifier;
    private final CommitGate gate;
    private volatile long acknowledgedSeq;
    private volatile long writtenWeight;
    private volatile long allowedWeight = Long.MAX_VALUE;
    private long lastFrameBytes;

    /** The layout's version at the last turn, from which {@link #prepare} guesses whether a batch will need state. */
    private long layoutSeq = -1;

    StateDecider(Projector projector, Notifier notifier, CommitGate gate) {
        this.gate = gate;
        this.projector = projector;
        this.notifier = notifier;
    }

    void allow(long bytes) {
        allowedWeight = writtenWeight + bytes;
    }

    long acknowledgedSeq() {
        return acknowledgedSeq;
    }

    long writtenWeight() {
        return writtenWeight;
    }

    @Override
    public void prepare(List<Proposal<?>> batch) {
        if (writtenWeight > allowedWeight) {
            LockSupport.parkNanos(Math.min(SLOW_NANOS_PER_BYTE * lastFrameBytes, 50_000_000));
        }
        if (Proposal.anyHasOperations(batch)) {
            gate.before();
        }
        for (Proposal<?> proposal : batch) {
            if (proposal.needsState(
                    proposal.blind == null ? layoutSeq : Math.max(layoutSeq, proposal.blind.layoutSeq()))) {
                projector.catchUp();
                return;
            }
        }
    }

    @Override
    public BatchDecision decide(List<Proposal<?>> batch, FrameBuilder frame) {
        layoutSeq = frame.layoutSeq();
        StateDecision decision = new StateDecision(batch, needsState(batch));
        try {
            if (decision.foldsAhead) {
                projector.atHead(frame.seq(), head -> decision.fill(frame, head));
            } else {
                decision.fill(frame, null);
            }
        } catch (RuntimeException | Error e) {
            decision.abandon();
            throw e;
        }
        lastFrameBytes = frame.sizeBytes();
        long weight = writtenWeight;
        writtenWeight = weight + frame.sizeBytes();
        return decision;
    }

    @Override
    public void refuse(List<Proposal<?>> batch, Throwable failure) {
        gate.after();
        Proposal.settle(batch, failure, notifier);
    }

    private boolean needsState(List<Proposal<?>> batch) {
        for (Proposal<?> proposal : batch) {
            if (proposal.needsState(layoutSeq)) {
                return true;
            }
        }
        return false;
    }

    private final class StateDecision implements BatchDecision {
        private final List<Proposal<?>> batch;

        /** Whether the transactions are folded into the projector's state before they are in the log. */
        private final boolean foldsAhead;

        private final boolean gated = gate.needsAfter();
        private int covered;
        private long lastWrittenSeq;

        StateDecision(List<Proposal<?>> batch, boolean foldsAhead) {
            this.batch = batch;
            this.foldsAhead = foldsAhead;
        }

        void fill(FrameBuilder frame, Projector.@Nullable Head head) {
            if (Proposal.anyHasOperations(batch) && !gate.admits(head == null ? null : head.snapshot())) {
                return;
            }
            Supplier<View> state = () -> requireNonNull(head).snapshot();
            while (covered < batch.size() && frame.sizeBytes() < FULL_FRAME_BYTES) {
                Proposal.DecidedTransaction transaction =
                        batch.get(covered).decide(frame.seq(), frame.layoutSeq(), frame.timeMillis(), state);
                if (transaction != null) {
                    lastWrittenSeq = frame.add(transaction.encoded());
                }
                // The proposal is counted before it is folded. Folding may meet a damaged checkpoint and end this turn
                // early, and a proposal that is already in the frame must not be decided a second time.
                covered++;
                if (transaction != null && head != null) {
                    head.add(transaction.events());
                    // A large transaction ends its frame, so that its fsync runs while the next ones are decided.
                    if (!gated && transaction.encoded().body().length >= Committer.LARGE_FRAME_BYTES) {
                        return;
                    }
                }
            }
        }

        @Override
        public int covered() {
            return covered;
        }

        @Override
        public boolean maySettleLate() {
            return !gated;
        }

        @Override
        public void abandon() {
            if (foldsAhead) {
                projector.forget();
            }
        }

        @Override
        public void settle(@Nullable Throwable failure) {
            if (failure == null && lastWrittenSeq > 0) {
                acknowledgedSeq = lastWrittenSeq;
            }
            if (gated) {
                gate.after();
            }
            Proposal.settle(covered == batch.size() ? batch : batch.subList(0, covered), failure, notifier);
        }
    }
}
