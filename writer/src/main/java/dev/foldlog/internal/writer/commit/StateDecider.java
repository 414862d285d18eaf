package dev.foldlog.internal.writer.commit;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.log.Decider;
import dev.foldlog.internal.log.frame.FrameBuilder;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.projector.state.View;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides proposals under the append lock. State is loaded only for a batch that has a use for it. */
final class StateDecider implements Decider<Proposal<?>> {
    /** Decided transactions can be far larger than their requests. */
    private static final int FULL_FRAME_BYTES = 16 << 20;

    /** 20 MB a second, which any compactor outruns. */
    private static final long SLOW_NANOS_PER_BYTE = 50;

    private final Projector projector;
    private final Notifier notifier;
    private final CommitGate gate;
    private volatile long acknowledgedSeq;
    private volatile long writtenWeight;
    private volatile long allowedWeight = Long.MAX_VALUE;
    private long lastFrameBytes;
    private boolean foldedAhead;
    private boolean gated;
    private long layoutSeq = -1;
    private long lastWrittenSeq;
    private int decided;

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
        foldedAhead = false;
        if (writtenWeight > allowedWeight) {
            LockSupport.parkNanos(Math.min(SLOW_NANOS_PER_BYTE * lastFrameBytes, 50_000_000));
        }
        lastWrittenSeq = 0;
        gated = Proposal.anyHasOperations(batch);
        if (gated) {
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
    public int decide(List<Proposal<?>> batch, FrameBuilder frame) {
        layoutSeq = frame.layoutSeq();
        decided = 0;
        if (needsState(batch)) {
            foldedAhead = true;
            projector.atHead(frame.seq(), head -> decideAll(batch, frame, head));
        } else {
            decideAll(batch, frame, null);
        }
        lastFrameBytes = frame.sizeBytes();
        long weight = writtenWeight;
        writtenWeight = weight + frame.sizeBytes();
        return decided;
    }

    private boolean needsState(List<Proposal<?>> batch) {
        for (Proposal<?> proposal : batch) {
            if (proposal.needsState(layoutSeq)) {
                return true;
            }
        }
        return false;
    }

    private void decideAll(List<Proposal<?>> batch, FrameBuilder frame, Projector.@Nullable Head head) {
        if (gated && !gate.admits(head == null ? null : head.snapshot())) {
            return;
        }
        Supplier<View> state = () -> requireNonNull(head).snapshot();
        while (decided < batch.size() && frame.sizeBytes() < FULL_FRAME_BYTES) {
            Proposal.Made made = batch.get(decided).decide(frame.seq(), frame.layoutSeq(), frame.timeMillis(), state);
            if (made != null) {
                lastWrittenSeq = frame.add(made.encoded());
            }
            // It counts as decided before it is folded. Folding may meet a damaged checkpoint, which ends this turn
            // early.
            decided++;
            if (made != null && head != null) {
                head.add(made.events());
            }
        }
    }

    @Override
    public void abandon() {
        if (foldedAhead) {
            projector.forget();
        }
    }

    @Override
    public void settle(List<Proposal<?>> batch, @Nullable Throwable failure) {
        if (failure == null && lastWrittenSeq > 0) {
            acknowledgedSeq = lastWrittenSeq;
        }
        gate.after();
        Proposal.settle(batch, failure, notifier);
    }

    @Override
    public void fail(List<Proposal<?>> batch, Throwable failure) {
        batch.forEach(proposal -> proposal.reply.completeExceptionally(failure));
    }

    @Override
    public int weightBytes(Proposal<?> proposal) {
        return proposal.weightBytes;
    }

    @Override
    public boolean demandsSync(Proposal<?> proposal) {
        return proposal.demandsSync;
    }
}
