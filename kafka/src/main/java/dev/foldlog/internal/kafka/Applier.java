package dev.foldlog.internal.kafka;

import dev.foldlog.internal.kafka.Verdicts.MessageVerdict;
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
 * Applies the topic's messages to the local log. Every process on a host has an applier, and all of them write the same
 * log. Each frame stores the offset of the next message, so under the append lock they agree on what is left to apply,
 * and a crash neither skips nor repeats a message. One thread uses an applier.
 */
final class Applier implements AutoCloseable {
    final Verdicts verdicts;

    private final Membership membership;
    private final StoreDirectory directory;
    private final Projector projector;
    private final LogWriter log;

    /**
     * Names the last message that this applier saw add to the log. {@code tiedSeq} is the log's seq after that message.
     */
    private Tie tie;

    private long tiedSeq;
    private LogWriter.@Nullable SyncPoint unsynced;
    private volatile Tip tip = Tip.EMPTY;
    private volatile long appliedBytes;

    Applier(Membership membership, LogReader reader, Projector projector) {
        this.membership = membership;
        this.directory = reader.directory();
        this.projector = projector;
        this.verdicts = new Verdicts(directory);
        this.tie = new Tie(membership.topicId(), -1, 0);
        this.log = reader.openWriter();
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

    /** Resumes after {@code last}, the message that took the log to {@code start}. */
    void resume(ConsumerRecord<byte[], byte[]> last, Tip start) {
        MessageVerdict verdict = new MessageVerdict(Tie.fingerprint(last), start.seq());
        if (!verdict.equals(verdicts.get(last.offset()))) {
            unsynced = log.append(frame -> verdicts.put(last.offset(), verdict));
        }
        tieTo(last, start.seq());
    }

    /**
     * Accepts or rejects a message, unless another process of this host has done so. Returns false if that process read
     * a different message at this offset, or if the log is not where this applier left it. The messages that the caller
     * has fetched can then not be trusted.
     *
     * @param write the decoded message, or null if it must be rejected
     */
    boolean apply(ConsumerRecord<byte[], byte[]> message, @Nullable WriteMessage write) {
        long fingerprint = Tie.fingerprint(message);
        boolean[] agrees = {false};
        unsynced = log.append(frame -> {
            tip = frame.before();
            long nextOffset = membership.nextOffset(tip);
            if (message.offset() < nextOffset) {
                MessageVerdict known = verdicts.get(message.offset());
                agrees[0] = known == null || known.fingerprint() == fingerprint;
                long seq = message.offset() == nextOffset - 1
                        ? tip.seq()
                        : known == null ? Verdicts.REJECTED : known.seq();
                if (seq > tiedSeq && write != null && !write.transactions().isEmpty()) {
                    tieTo(message, seq);
                }
            } else if (tie.offset() == nextOffset - 1) {
                agrees[0] = true;
                long seq = write == null ? Verdicts.REJECTED : decide(message, write, frame);
                verdicts.put(message.offset(), new MessageVerdict(fingerprint, seq));
            }
        });
        return agrees[0];
    }

    /** Syncs what was applied, and returns the point reached. {@code offset} is that of the next message to read. */
    ApplierProgress.Reached settle(long offset) {
        sync();
        return new ApplierProgress.Reached(offset, tie, tiedSeq);
    }

    private long decide(ConsumerRecord<byte[], byte[]> message, WriteMessage write, FrameBuilder frame) {
        if (write.layoutSeq() != tip.layoutSeq() || (write.exactSeq() != 0 && write.exactSeq() != tip.seq())) {
            return Verdicts.REJECTED;
        }
        frame.applying(message.offset(), write.timeAfter(tip.timeMillis()));
        List<Boolean> holds = new ArrayList<>(write.dependsOnState() ? List.of() : List.of(true));
        // If the check meets a damaged checkpoint, the projector drops that checkpoint and returns without an answer,
        // so the check is repeated.
        while (holds.isEmpty()) {
            projector.atHead(frame.seq(), head -> holds.add(write.readsHold(head.snapshot(), frame.timeMillis())));
        }
        if (!holds.get(0)) {
            return Verdicts.REJECTED;
        }
        if (!write.transactions().isEmpty()) {
            membership.requireCurrent(directory);
            write.transactions().forEach(frame::add);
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
        LogWriter.SyncPoint point = unsynced;
        unsynced = null;
        if (point != null) {
            log.awaitDurable(point);
            log.rest();
        }
    }

    @Override
    public void close() {
        log.close();
    }
}
