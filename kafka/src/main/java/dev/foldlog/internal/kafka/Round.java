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

/** The first of the waiting proposals, decided one after another against a snapshot, as one {@link Motion}. */
final class Round {
    private static final int FULL_BYTES = 900 << 10;

    final List<Proposal<?>> decided = new ArrayList<>();
    private final NotingView base;
    private final long nowMillis;
    private final long baseLayoutSeq;
    private final List<EncodedTransaction> transactions = new ArrayList<>();

    /** The round's own events. They reach the draft only once some proposal needs state, so plain puts read nothing. */
    private final List<List<Event>> events = new ArrayList<>();

    private final Draft draft;
    private int drafted;
    private boolean putsRecords;
    private boolean exact;

    Round(View snapshot, long nowMillis, List<Proposal<?>> waiting, int mostBytes) {
        this.base = new NotingView(snapshot);
        this.draft = new Draft(base);
        this.nowMillis = nowMillis;
        this.baseLayoutSeq = snapshot.layout().version();
        long bytes = 0;
        boolean blind = !waiting.get(0).needsState(baseLayoutSeq);
        for (Proposal<?> proposal : waiting) {
            // Plain puts travel apart, so that they never lose along with a condition.
            if (!decided.isEmpty()
                    && (bytes + proposal.weightBytes > Math.min(FULL_BYTES, mostBytes)
                            || blind == proposal.needsState(baseLayoutSeq))) {
                break;
            }
            Proposal.Made made = proposal.decide(seq(), baseLayoutSeq, nowMillis, this::head);
            if (made != null && !blind && !admits(made.events())) {
                break;
            }
            decided.add(proposal);
            exact |= !blind && proposal.tellsVersion(base.seq(), seq() + 1);
            if (made != null) {
                // A kept version that this round gave is a seq, and is right only if the round lands where it expects.
                exact |= !blind && made.events().stream().anyMatch(event -> event.keptVersion() > base.seq());
                transactions.add(made.encoded());
                events.add(made.events());
                bytes += made.encoded().body().length + 6;
                if (made.encoded().changesLayout()) {
                    break;
                }
            }
        }
    }

    Motion motion() {
        base.reads.put(Motion.OWN_CLOCK, 0L);
        return new Motion(nowMillis, baseLayoutSeq, exact ? base.seq() : 0, base.reads, transactions);
    }

    /** Says where the transactions really went. */
    void countedUpTo(long lastSeq) {
        decided.forEach(proposal -> proposal.shift(base.seq(), lastSeq - seq()));
    }

    private long seq() {
        return base.seq() + transactions.size();
    }

    /** A position holds a seq, and the real seqs are not known yet. So a ticket for a new record needs the exact head. */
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
