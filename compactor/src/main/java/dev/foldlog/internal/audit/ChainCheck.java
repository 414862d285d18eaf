package dev.foldlog.internal.audit;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.DamagedException;
import dev.foldlog.internal.frame.Frame;
import dev.foldlog.internal.log.LogCursor;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.transaction.Chain;
import dev.foldlog.internal.transaction.Event;
import dev.foldlog.internal.transaction.Tip;
import dev.foldlog.internal.transaction.TransactionDecoder;
import java.util.ArrayList;
import java.util.List;

/** Recomputes every checksum and the whole hash chain. */
final class ChainCheck {
    private final List<String> gaps = new ArrayList<>();
    private Tip tip = Tip.EMPTY;

    /** Checks up to {@code headSeq}, which is the end of a frame. */
    ChainCheck(LogReader log, long headSeq) {
        Chain chain = new Chain();
        TransactionDecoder decoder = new TransactionDecoder();
        try (LogCursor cursor = log.cursorAfter(0)) {
            while (cursor.seq() < headSeq) {
                Frame frame = cursor.next();
                tip = frame.recompute(chain, tip);
                if (!tip.sameAs(frame.tip()) || tip.timeMillis() != frame.tip().timeMillis()) {
                    throw new DamagedException("the hash chain breaks at seq " + frame.firstSeq()
                            + (frame.count() > 1 ? " (in the frame that ends at " + frame.lastSeq() + ")" : "") + " in "
                            + requireNonNull(cursor.bookmark())
                                    .segment()
                                    .file(log.directory().log()) + ": history was changed after it was written");
                }
                frame.forEachTransaction(
                        decoder,
                        0,
                        transaction -> transaction.events().stream()
                                .filter(event -> event.kind() == Event.Kind.GAP)
                                .forEach(event -> gaps.add("seqs " + event.key() + " were lost")));
            }
        }
    }

    Tip head() {
        return tip;
    }

    List<String> gaps() {
        return gaps;
    }
}
