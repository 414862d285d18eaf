package dev.foldlog.internal.kafka;

import dev.foldlog.internal.compactor.publish.Witnesses;
import dev.foldlog.internal.kafka.Verdicts.Verdict;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.LogWriter;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.FrameBuilder;
import dev.foldlog.internal.log.transaction.Tip;
import dev.foldlog.internal.projector.state.Projector;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Applies messages to the local log. Each process of a host has one. The next offset is part of each frame, so under the
 * append lock they agree on what is left to do, and a crash neither skips nor repeats. One thread uses it.
 */
final class Applier implements AutoCloseable {
    private final Membership membership;
    private final StoreDirectory directory;
    private final Projector projector;
    private final LogWriter log;
    private final Verdicts verdicts;

    /** To the last message that added to the log, of those that this applier has seen. */
    private Tie tie;

    private long tiedSeq;
    private LogWriter.@Nullable Receipt unsynced;
    private volatile Tip tip = Tip.EMPTY;
    private volatile long appliedBytes;

    Applier(Membership membership, LogReader reader, Projector projector, Verdicts verdicts) {
        this.membership = membership;
        this.directory = reader.directory();
        this.projector = projector;
        this.verdicts = verdicts;
        this.tie = new Tie(membership.topicId(), -1, 0);
        this.log = new LogWriter(directory, reader.options(), () -> Witnesses.highestSeq(directory));
        try {
            readTip();
        } catch (RuntimeException e) {
            log.close();
            throw e;
        }
    }

    /** Returns the log's end as it was last seen. Any thread may ask. */
    Tip tip() {
        return tip;
    }

    long appliedBytes() {
        return appliedBytes;
    }

    /** Returns the log's end as it is now, once that is on disk. */
    Tip readTip() {
        unsynced = log.append(frame -> tip = frame.before());
        sync();
        return tip;
    }

    /** Goes on from the message that gave {@code start}. */
    void resume(ConsumerRecord<byte[], byte[]> last, Tip start) {
        Verdict verdict = new Verdict(Tie.fingerprint(last), start.seq());
        if (!verdict.equals(verdicts.get(last.offset()))) {
            unsynced = log.append(frame -> verdicts.put(last.offset(), verdict));
        }
        tieTo(last, start.seq());
    }

    /**
     * Counts or rejects a message, unless another process has. Returns false if that one has read something else from the topic,
     * so that what this one has in hand cannot be trusted.
     *
     * @param motion null if the message cannot count
     */
    boolean apply(ConsumerRecord<byte[], byte[]> message, @Nullable Motion motion) {
        long fingerprint = Tie.fingerprint(message);
        boolean[] agrees = {false};
        unsynced = log.append(frame -> {
            tip = frame.before();
            long nextOffset = membership.nextOffset(tip);
            if (message.offset() < nextOffset) {
                Verdict known = verdicts.get(message.offset());
                agrees[0] = known == null || known.fingerprint() == fingerprint;
                long seq = message.offset() == nextOffset - 1
                        ? tip.seq()
                        : known == null ? Verdicts.REJECTED : known.seq();
                if (seq > tiedSeq && motion != null && !motion.transactions().isEmpty()) {
                    tieTo(message, seq);
                }
            } else if (tie.offset() == nextOffset - 1) {
                agrees[0] = true;
                verdicts.put(
                        message.offset(),
                        new Verdict(fingerprint, motion == null ? Verdicts.REJECTED : decide(message, motion, frame)));
            }
        });
        return agrees[0];
    }

    /** Puts what was applied on disk, and returns it as progress up to an offset. */
    Progress.Reached settle(long offset) {
        sync();
        return new Progress.Reached(offset, tie, tiedSeq);
    }

    private long decide(ConsumerRecord<byte[], byte[]> message, Motion motion, FrameBuilder frame) {
        if (motion.layoutSeq() != tip.layoutSeq() || (motion.exactSeq() != 0 && motion.exactSeq() != tip.seq())) {
            return Verdicts.REJECTED;
        }
        frame.applying(message.offset(), motion.timeAfter(tip.timeMillis()));
        List<Boolean> holds = new ArrayList<>(motion.dependsOnState() ? List.of() : List.of(true));
        // The decision is skipped if it meets a damaged checkpoint, which is then out of the way.
        while (holds.isEmpty()) {
            projector.atHead(frame.seq(), head -> holds.add(motion.readsHold(head.snapshot(), frame.timeMillis())));
        }
        if (!holds.get(0)) {
            return Verdicts.REJECTED;
        }
        if (!motion.transactions().isEmpty()) {
            membership.requireCurrent(directory);
            motion.transactions().forEach(frame::add);
            long before = appliedBytes;
            appliedBytes = before + frame.sizeBytes();
            tieTo(message, frame.seq());
        }
        return frame.seq();
    }

    private void tieTo(ConsumerRecord<byte[], byte[]> message, long seq) {
        tie = new Tie(membership.topicId(), message.offset(), Tie.fingerprint(message));
        tiedSeq = seq;
    }

    private void sync() {
        LogWriter.Receipt receipt = unsynced;
        unsynced = null;
        if (receipt != null) {
            log.awaitDurable(receipt);
            log.rest();
        }
    }

    @Override
    public void close() {
        log.close();
    }
}
