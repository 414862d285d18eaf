package dev.foldlog.internal.kafka;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.commit.Proposal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * The {@link Round}s that are sent together, without waiting for the verdict on one before sending the next. There are
 * several only if all are plain puts and deletes. Those depend on nothing but the layout, so if one is rejected, all
 * after it are too, and sending them again keeps the writes in order.
 */
final class Flight {
    /** These are about half of what may wait, so callers can queue the next flight while this one travels. */
    private static final int MOST_ROUNDS = 6;

    private final List<Round> rounds = new ArrayList<>();
    private final List<Proposal<?>> decided;

    Flight(View snapshot, long nowMillis, List<Proposal<?>> waiting, int mostBytes) {
        long layoutSeq = snapshot.layout().version();
        Predicate<Proposal<?>> mayShare = first -> first.isBlind(layoutSeq) && first.weightBytes() <= mostBytes;
        int count = 0;
        do {
            Round round = new Round(snapshot, nowMillis, waiting.subList(count, waiting.size()), mostBytes);
            rounds.add(round);
            count += round.decided.size();
        } while (rounds.size() < MOST_ROUNDS
                && count < waiting.size()
                && mayShare.test(waiting.get(0))
                && mayShare.test(waiting.get(count)));
        this.decided = waiting.subList(0, count);
    }

    List<Proposal<?>> decided() {
        return decided;
    }

    List<WriteMessage> messages() {
        return rounds.stream().map(Round::message).toList();
    }

    /** Takes the verdict on each message, and returns the proposals that were accepted, which are the first ones. */
    List<Proposal<?>> accepted(long[] verdicts) {
        int count = 0;
        boolean rejected = false;
        for (int i = 0; i < verdicts.length; i++) {
            if (verdicts[i] == Verdicts.REJECTED) {
                rejected = true;
            } else if (rejected) {
                throw StoreIoException.unconfirmed("the topic changed while it was taking these writes", null);
            } else {
                rounds.get(i).acceptedUpTo(verdicts[i]);
                count += rounds.get(i).decided.size();
            }
        }
        return decided.subList(0, count);
    }
}
