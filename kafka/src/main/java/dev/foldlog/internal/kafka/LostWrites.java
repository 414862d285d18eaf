package dev.foldlog.internal.kafka;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.compactor.merge.RedoLostTransaction;
import dev.foldlog.internal.log.LogCursor;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.log.transaction.TransactionDecoder;
import dev.foldlog.internal.projector.state.Replay;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.request.Outcome;
import dev.foldlog.internal.writer.request.Request;
import java.util.ArrayList;
import java.util.List;

/** Repeats the writes that a topic lost, when other hosts have written to it since. */
final class LostWrites {
    private LostWrites() {}

    /**
     * Repeats in {@code store} the transactions that {@code old} has after {@code sharedSeq}. Returns lines for the
     * user that say what became of them.
     */
    static List<String> redo(StoreReader old, long sharedSeq, OpenStore store) {
        List<String> notes = new ArrayList<>();
        long[] held = {0};
        long head = old.head();
        TransactionDecoder decoder = new TransactionDecoder();
        try (LogCursor cursor = old.log().cursorAfter(sharedSeq);
                Replay replay = old.projector().replayFrom(sharedSeq)) {
            for (long seq = sharedSeq; seq < head; seq = cursor.seq()) {
                Frame frame = cursor.next();
                frame.forEachTransaction(decoder, seq, lost -> {
                    // Every host that has this transaction has it in the same frame, and so derives the same name. The
                    // name keeps two hosts from both bringing it back.
                    String name = lost.seq() + "/" + frame.tip().anchor();
                    RedoLostTransaction redo = RedoLostTransaction.of(
                            name, lost, replay.advanceTo(lost.seq() - 1), () -> replay.advanceTo(lost.seq()));
                    if (!redo.isEmpty()) {
                        try {
                            held[0] += write(store, redo, lost.origin()) ? 0 : 1;
                        } catch (InvalidInputException e) {
                            notes.add("seq " + lost.seq()
                                    + " is NOT brought back, and stays only in the copy that is set aside: "
                                    + e.getMessage());
                        }
                    } else if (lost.events().stream()
                            .anyMatch(event -> event.collection().equals(Event.LAYOUT))) {
                        notes.add(
                                "seq " + lost.seq()
                                        + " changed how the file is keyed, laid out or shared, which is not brought back; do that again");
                    }
                });
            }
        }
        String conflicts = held[0] == 0
                ? ""
                : "; " + held[0] + " met a later change, and `foldlog conflicts` lists what was held back";
        String brought = "brought back " + DiscontinuityException.seqs(sharedSeq + 1, head)
                + " after the other hosts' writes, but for any that another host had brought back";
        notes.add(0, brought + conflicts);
        return notes;
    }

    /** Writes one lost transaction. Returns false if it was held back as a conflict. */
    private static boolean write(OpenStore store, RedoLostTransaction redo, Origin origin) {
        Outcome outcome;
        try {
            outcome = store.write(new Request(List.of(redo), origin, null));
        } catch (InvalidInputException | NotFoundException noLongerFits) {
            outcome = store.write(new Request(List.of(redo.heldBack()), origin, null));
        }
        return outcome.last() instanceof Result.Done;
    }
}
