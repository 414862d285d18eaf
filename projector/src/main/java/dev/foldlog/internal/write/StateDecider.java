package dev.foldlog.internal.write;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.checkpoint.DamagedCheckpointException;
import dev.foldlog.internal.frame.FrameBuilder;
import dev.foldlog.internal.log.Decider;
import dev.foldlog.internal.operation.Outcome;
import dev.foldlog.internal.operation.Request;
import dev.foldlog.internal.state.Projector;
import dev.foldlog.internal.transaction.EncodedTransaction;
import dev.foldlog.internal.transaction.Event;
import dev.foldlog.internal.transaction.TransactionEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Decides proposals under the append lock. State is loaded only for a batch that has a use for it. */
final class StateDecider implements Decider<Proposal<?>> {
    /** Decided transactions can be far larger than their requests. */
    private static final int FULL_FRAME_BYTES = 16 << 20;

    private final Projector projector;
    private final Executor notifier;
    private volatile long acknowledgedSeq;
    private volatile long writtenWeight;
    private boolean foldedAhead;
    private long layoutSeq = -1;
    private long lastWrittenSeq;
    private int decided;

    StateDecider(Projector projector, Executor notifier) {
        this.projector = projector;
        this.notifier = notifier;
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
        lastWrittenSeq = 0;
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
        while (decided < batch.size() && frame.sizeBytes() < FULL_FRAME_BYTES) {
            Proposal<?> proposal = batch.get(decided);
            List<Event> events = proposal.needsState(frame.layoutSeq())
                    ? decideOne(proposal, frame, requireNonNull(head))
                    : append(proposal, frame);
            decided++;
            if (!events.isEmpty()) {
                lastWrittenSeq = frame.seq();
                if (head != null) {
                    head.add(events);
                }
            }
        }
    }

    private static List<Event> append(Proposal<?> proposal, FrameBuilder frame) {
        Proposal.Blind blind = proposal.blind;
        long seq = blind == null ? frame.seq() : frame.add(blind.encoded());
        proposal.outcome = new Outcome(seq, blind == null ? List.of() : blind.results());
        return blind == null ? List.of() : blind.events();
    }

    private static List<Event> decideOne(Proposal<?> proposal, FrameBuilder frame, Projector.Head head) {
        Request.Decision decision;
        EncodedTransaction encoded;
        try {
            decision = proposal.request.decide(head.snapshot(), frame.timeMillis());
            encoded = decision.events().isEmpty()
                    ? null
                    : TransactionEncoder.encode(proposal.request.origin(), decision.events());
        } catch (DamagedCheckpointException e) {
            throw e; // The projector heals, and the rest of the batch gets another turn.
        } catch (RuntimeException e) {
            proposal.refusal = e;
            return List.of();
        }
        if (encoded != null) {
            frame.add(encoded);
        }
        proposal.outcome = decision.outcome();
        return decision.events();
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
        List<Proposal<?>> async = new ArrayList<>(batch.size());
        for (Proposal<?> proposal : batch) {
            if (proposal.async) {
                async.add(proposal);
            } else {
                proposal.complete(failure);
            }
        }
        if (!async.isEmpty()) {
            notifier.execute(() -> async.forEach(proposal -> proposal.complete(failure)));
        }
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
