package dev.foldlog.internal.kafka;

import dev.foldlog.internal.compactor.audit.Anchor;
import dev.foldlog.internal.log.LogCursor;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.transaction.Chain;
import dev.foldlog.internal.log.transaction.Tip;
import dev.foldlog.internal.projector.history.History;
import java.util.Arrays;
import java.util.function.LongPredicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Checks that the topic still holds the messages from which a host's copy was built. Brokers lose messages only from
 * the end, so it is enough to check the last message that added to the copy.
 */
final class Continuity {
    private final TopicClient topic;
    private final Membership membership;
    private final LogReader log;
    private final Chain chain = new Chain();

    Continuity(TopicClient topic, Membership membership, LogReader log) {
        this.topic = topic;
        this.membership = membership;
        this.log = log;
    }

    /**
     * Returns the topic's end, or throws {@link DiscontinuityException} unless it holds all that led to {@code tip}.
     */
    long require(Tip tip) {
        long end = requireEnd(tip);
        requireLast(topic.read(membership.nextOffset(tip) - 1), tip);
        return end;
    }

    /** Throws {@link DiscontinuityException} unless this is the very message that took the log to {@code tip}. */
    void requireLast(@Nullable ConsumerRecord<byte[], byte[]> last, Tip tip) {
        if (last == null || !gave(last, tip)) {
            throw diagnose(tip);
        }
        // The transactions match, but the fingerprint differs from the one noted when they were applied. So the message
        // was lost and sent again, and proves nothing about the messages before it.
        Verdicts.MessageVerdict seen = Verdicts.peek(log.directory(), last.offset());
        if (seen != null && seen.seq() == tip.seq() && seen.fingerprint() != Tie.fingerprint(last)) {
            throw DiscontinuityException.sentAgain(topic);
        }
    }

    /** Like {@link #require}, but leaves the reading of the last message to the caller. */
    long requireEnd(Tip tip) {
        long end = topic.endIfStill(membership.topicId());
        if (end < membership.nextOffset(tip)) {
            throw diagnose(tip);
        }
        return end;
    }

    /** Returns whether this is the message that took the log to {@code tip}, which must end a frame. */
    private boolean gave(ConsumerRecord<byte[], byte[]> message, Tip tip) {
        if (message.offset() != membership.nextOffset(tip) - 1) {
            return false;
        }
        if (message.offset() < membership.firstOffset()) {
            return tip.anchor().equals(Seed.anchorIn(message));
        }
        WriteMessage write = WriteMessage.decode(message.value(), chain);
        if (write == null || write.transactions().isEmpty() || write.timeAfter(tip.timeMillis()) != tip.timeMillis()) {
            return false;
        }
        byte[] summary =
                write.transactions().get(write.transactions().size() - 1).summary();
        boolean[] same = {false};
        try (LogCursor cursor = log.cursorAfter(tip.seq() - 1)) {
            Frame frame = cursor.next();
            frame.forEachBody((seq, timeMillis, from, to) ->
                    same[0] |= seq == tip.seq() && Arrays.equals(summary, chain.summarize(frame.array(), from, to)));
        }
        return same[0];
    }

    /**
     * Works out what the topic has lost. The caller has found that it lacks the message that took the log to
     * {@code tip}.
     */
    private DiscontinuityException diagnose(Tip tip) {
        if (topic.start() > 0) {
            return topic.lost("its start is gone");
        }
        ConsumerRecord<byte[], byte[]> seedEnd = topic.read(membership.firstOffset() - 1);
        String anchor = seedEnd == null ? null : Seed.anchorIn(seedEnd);
        if (anchor == null || !descendsFrom(Anchor.parse(anchor), log, tip.seq())) {
            return topic.lost("it no longer starts with this store");
        }
        long oldest = Math.max(Anchor.parse(anchor).seq(), log.baseSeq());
        long shared = lastShared(oldest, tip.seq(), this::isOnTopic);
        return DiscontinuityException.lostTail(topic, Math.min(shared + 1, tip.seq()), tip.seq());
    }

    /**
     * Finds by bisection the last seq at which two histories agree. They are known to agree at {@code shared}, and not
     * to agree at {@code apart}.
     */
    static long lastShared(long shared, long apart, LongPredicate agree) {
        if (apart - shared <= 1) {
            return shared;
        }
        long middle = (shared + apart) >>> 1;
        return agree.test(middle) ? lastShared(middle, apart, agree) : lastShared(shared, middle, agree);
    }

    /**
     * Returns whether the log, which ends at {@code head}, passes through the anchor. An anchor in pruned history
     * cannot be checked, and is accepted.
     */
    static boolean descendsFrom(Anchor anchor, LogReader log, long head) {
        return anchor.seq() <= head
                && (anchor.seq() < log.baseSeq()
                        || new History(log).tipAt(anchor.seq()).anchor().equals(anchor.text()));
    }

    private boolean isOnTopic(long seq) {
        Tip frameEnd;
        try (LogCursor cursor = log.cursorAfter(seq - 1)) {
            frameEnd = cursor.next().tip();
        }
        ConsumerRecord<byte[], byte[]> message = topic.read(membership.nextOffset(frameEnd) - 1);
        return message != null && gave(message, frameEnd);
    }
}
