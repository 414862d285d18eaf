package dev.foldlog.internal.kafka;

import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.EncodedTransaction;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.state.Draft;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.commit.Proposal;
import dev.foldlog.internal.writer.queue.QueueUpkeep;
import java.util.ArrayList;
import java.util.List;

/**
 * As many of the waiting proposals as can travel in one {@link WriteMessage}, decided one after another against a
 * snapshot.
 */
final class Round {
    private static final int FULL_BYTES = 900 << 10;

    final List<Proposal<?>> decided = new ArrayList<>();
    private final ReadTrackingView base;
    private final long nowMillis;
    private final long baseLayoutSeq;
    private final List<EncodedTransaction> transactions = new ArrayList<>();

    /**
     * The events of each transaction so far. They are added to the draft only when a later proposal needs state, so
     * that a round of plain puts reads nothing.
     */
    private final List<List<Event>> events = new ArrayList<>();

    private final Draft draft;
    private int drafted;
    private boolean putsRecords;
    private boolean exact;

    Round(View snapshot, long nowMillis, List<Proposal<?>> waiting, int mostBytes) {
        this.base = new ReadTrackingView(snapshot);
        this.draft = new Draft(base);
        this.nowMillis = nowMillis;
        this.baseLayoutSeq = snapshot.layout().version();
        long bytes = 0;
        boolean blind = !waiting.get(0).needsState(baseLayoutSeq);
        for (Proposal<?> proposal : waiting) {
            // Plain puts never share a message with proposals that read state, so that they are not rejected along with
            // those.
            if (!decided.isEmpty()
                    && (bytes + proposal.weightBytes() > Math.min(FULL_BYTES, mostBytes)
                            || blind == proposal.needsState(baseLayoutSeq))) {
                break;
            }
            Proposal.DecidedTransaction transaction = proposal.decide(seq(), baseLayoutSeq, nowMillis, this::head);
            if (transaction != null && !blind && !admits(transaction.events())) {
                break;
            }
            decided.add(proposal);
            exact |= !blind && proposal.tellsVersion(base.seq(), seq() + 1);
            if (transaction != null) {
                // A version that was given earlier in this round is a predicted seq. An event that keeps such a version
                // is right only if no other write comes before the round.
                exact |= !blind && transaction.events().stream().anyMatch(event -> event.keptVersion() > base.seq());
                transactions.add(transaction.encoded());
                events.add(transaction.events());
                bytes += transaction.encoded().body().length + 6;
                if (transaction.encoded().changesLayout()) {
                    break;
                }
            }
        }
    }

    WriteMessage message() {
        base.reads.put(WriteMessage.OWN_CLOCK, 0L);
        return new WriteMessage(nowMillis, baseLayoutSeq, exact ? base.seq() : 0, base.reads, transactions);
    }

    /**
     * Corrects the seqs in the replies, now that the round is known to have been accepted and to end at
     * {@code lastSeq}.
     */
    void acceptedUpTo(long lastSeq) {
        decided.forEach(proposal -> proposal.shift(base.seq(), lastSeq - seq()));
    }

    private long seq() {
        return base.seq() + transactions.size();
    }

    /**
     * Returns whether a transaction may join this round. A queue's bookkeeping refers to a record by its position,
     * which holds the seq that created the record, and this round's real seqs are not known yet. So bookkeeping never
     * follows a put of the same round. A transaction that has both must come first, and makes the round valid only
     * directly after its snapshot.
     */
    private boolean admits(List<Event> next) {
        boolean tickets = next.stream().anyMatch(QueueUpkeep::isBookkeeping);
        if (tickets && putsRecords) {
            return false;
        }
        boolean puts = next.stream()
                .anyMatch(event -> !event.hidden() && event.kind() == Event.Kind.PUT && event.cause() != Cause.ACK);
        if (tickets && puts && !transactions.isEmpty()) {
            return false;
        }
        exact |= tickets && puts;
        putsRecords |= puts;
        return true;
    }

    private View head() {
        for (; drafted < events.size(); drafted++) {
            events.get(drafted).forEach(event -> draft.add(event, base.seq() + drafted + 1));
        }
        return draft.asOf(seq());
    }
}
