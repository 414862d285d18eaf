package dev.foldlog.internal.compactor.retain;

import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.archive.ArchiveWriter;
import dev.foldlog.internal.log.archive.Base;
import dev.foldlog.internal.log.archive.Pieces;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.FrameFiller;
import dev.foldlog.internal.log.maintenance.Archives;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.log.transaction.Tip;
import dev.foldlog.internal.log.transaction.TransactionEncoder;
import dev.foldlog.internal.projector.history.History;
import dev.foldlog.internal.projector.state.BaseLayer;
import dev.foldlog.internal.projector.state.Replay;
import dev.foldlog.internal.writer.commit.Appender;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Drops history up to a seq. The caller holds the archive and checkpoint guards.
 *
 * <table>
 * <caption>The steps, and what follows a crash after each</caption>
 * <tr><td>1. Archive the whole log.</td><td>Nothing is pruned.</td></tr>
 * <tr><td>2. Write the base, which is the state at that seq, under a temporary name. Log the event that vouches for it.
 *     </td><td>Nothing is pruned, and the event has no effect.</td></tr>
 * <tr><td>3. Rename the base into place, durably.</td>
 *     <td>History is pruned, and the next sweep deletes its files.</td></tr>
 * <tr><td>4. Cut the archive that spans the seq, and delete those before it.</td>
 *     <td>Pruning again finishes this.</td></tr>
 * </table>
 */
final class Pruner {
    private static final int EVENTS_PER_TRANSACTION = 256;

    private Pruner() {}

    static void run(LogReader log, Appender writer, long baseSeq, Origin origin) throws IOException {
        StoreDirectory directory = log.directory();
        Disk disk = log.options().disk();
        Archives archives = new Archives(log);
        archives.archiveAll();
        if (baseSeq > log.baseSeq()) {
            try (ArchiveWriter out = new ArchiveWriter(directory, disk);
                    Replay replay = Replay.fromLogAlone(log)) {
                FrameFiller frames = new FrameFiller(out::add, Tip.EMPTY);
                List<Event> events = new ArrayList<>(List.of(Base.tipEvent(new History(log).tipAt(baseSeq))));
                BaseLayer.describe(replay.advanceTo(baseSeq), event -> {
                    if (events.size() == EVENTS_PER_TRANSACTION
                            || event.weight() + events.get(events.size() - 1).weight() > 64 << 10) {
                        frames.add(TransactionEncoder.encode(origin, events), 0);
                        events.clear();
                    }
                    events.add(event);
                });
                frames.add(TransactionEncoder.encode(origin, events), 0);
                frames.flush();
                Retention.log(writer, origin, Base.voucher(baseSeq, out.tip()));
                out.install(Pieces.basePath(directory, baseSeq));
            }
            Pieces.sweep(directory, disk);
        }
        Pieces.Piece first = Pieces.list(directory).live().get(0);
        if (first.archived() && first.id().firstSeq() <= log.baseSeq()) {
            archives.rewrite(first, UnaryOperator.identity());
            Pieces.sweep(directory, disk);
        }
    }
}
