package dev.foldlog.internal.compactor.repair;

import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.frame.FrameFiller;
import dev.foldlog.internal.log.maintenance.Salvage;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Chain;
import dev.foldlog.internal.log.transaction.EncodedTransaction;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.log.transaction.TransactionDecoder;
import dev.foldlog.internal.log.transaction.TransactionEncoder;
import dev.foldlog.internal.projector.state.Batches;
import dev.foldlog.internal.projector.state.FoldedState;
import dev.foldlog.internal.projector.state.Sandbox;
import dev.foldlog.internal.projector.state.StateDifference;
import dev.foldlog.internal.writer.queue.QueueRepair;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * Writes the new end of a repaired log. As the visitor of a walk over the old log, it copies each intact transaction
 * after the first damage, and writes an empty one for each that was lost. {@link #finish} then adds what is missing.
 */
final class LogRewrite implements Salvage.Visitor {
    private final FrameFiller log;
    private final Origin origin;
    private final Salvage salvage;
    private final TransactionDecoder decoder = new TransactionDecoder();
    private final Chain chain = new Chain();

    /** The state that the new log gives so far. */
    private final Sandbox replayed;

    /** {@code replayed} starts as a state from before the first damage. */
    LogRewrite(FrameFiller log, Origin origin, Salvage salvage, Sandbox replayed) {
        this.log = log;
        this.origin = origin;
        this.salvage = salvage;
        this.replayed = replayed;
    }

    @Override
    public void intact(Frame frame) {
        frame.forEachBody((seq, timeMillis, from, to) -> {
            if (seq > replayed.view().seq()) {
                byte[] bytes = frame.array();
                List<Event> events =
                        decoder.decode(seq, timeMillis, bytes, from, to).events();
                replayed.add(events);
                if (seq > salvage.sound().seq()) {
                    boolean changesLayout =
                            events.stream().anyMatch(event -> event.collection().equals(Event.LAYOUT));
                    byte[] body = Arrays.copyOfRange(bytes, from, to);
                    log.add(new EncodedTransaction(body, chain.summarize(bytes, from, to), changesLayout), timeMillis);
                }
            }
        });
    }

    @Override
    public void lost(Salvage.Gap gap) {
        for (long seq = gap.firstSeq(); seq <= gap.lastSeq(); seq++) {
            log.add(TransactionEncoder.encode(origin, seq == gap.firstSeq() ? List.of(gap.event()) : List.of()), 0);
            replayed.add(List.of());
        }
    }

    /** Appends the changes that turn the new log's state into {@code best}, and makes the queues consistent with it. */
    void finish(FoldedState best, Clock clock) {
        Batches restored = new Batches(events -> {
            log.add(TransactionEncoder.encode(origin, events), clock.millis());
            replayed.add(events);
        });
        Set<String> collections = replayed.view().collections();
        collections.addAll(best.collections());
        StateDifference.between(replayed.view(), best, collections, Cause.REPAIR, restored);
        restored.flush();
        QueueRepair.events(Cause.REPAIR, replayed.view(), best, this::isLost).forEach(restored::add);
        restored.flush();
        log.flush();
    }

    private boolean isLost(long seq) {
        return salvage.gaps().stream().anyMatch(gap -> gap.firstSeq() <= seq && seq <= gap.lastSeq());
    }
}
