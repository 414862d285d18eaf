package dev.foldlog.internal.compactor.merge;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.LoggedTransaction;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.entry.Position;
import dev.foldlog.internal.projector.history.History;
import dev.foldlog.internal.projector.order.Order;
import dev.foldlog.internal.projector.state.Draft;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.projector.state.View;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Works out what the file showed just before a save, which is what the save is compared with. That is the state that
 * was published last, with the changes of any earlier saves that have been taken in since.
 */
final class ShownState {
    private ShownState() {}

    static View of(Projector projector, History history, View head, long publishedSeq, long fileId) {
        Document published = new Document(publishedSeq == head.seq() ? head : projector.at(publishedSeq));
        if (head.layout().version() > publishedSeq && !head.layout().isTdl()) {
            head.pointers().forEach(pointer -> splitIfThere(published, pointer));
        }
        Draft shown = new Draft(published.view());
        long[] lastSeq = {publishedSeq};
        try (History.TransactionReader log = history.after(publishedSeq)) {
            log.readTo(EditMark.lastSeq(head), transaction -> {
                EditMark mark = EditMark.of(transaction);
                if (mark != null && mark.fileId() == fileId) {
                    add(transaction, projector.at(transaction.seq() - 1), shown);
                    lastSeq[0] = transaction.seq();
                }
            });
        }
        return lastSeq[0] == publishedSeq && published.view().seq() == publishedSeq
                ? published.view()
                : shown.asOf(lastSeq[0]);
    }

    /**
     * Splits a value into records if the log has made it a collection since the publish, so that it is compared record
     * by record.
     */
    private static void splitIfThere(Document document, String pointer) {
        try {
            document.find(Pointer.stored(pointer));
        } catch (InvalidInputException expected) {
            // The file showed no container there, so there is nothing to split.
        }
    }

    private static void add(LoggedTransaction edit, View before, Draft shown) {
        for (int i = 0; i < edit.events().size(); i++) {
            Event event = edit.events().get(i);
            boolean makesTag = shown.layout().isTdl() && event.cause() == Cause.CREATE;
            boolean changesData = event.cause() != Cause.SPLIT && shown.layout().shape(event.collection()) != null;
            if (makesTag || changesData || event.collection().startsWith(Order.placesOf(""))) {
                Event visible = changesData ? withoutUnseen(event, before, shown) : event;
                shown.add(visible, edit.seq(), Position.of(edit.seq(), i));
            }
        }
    }

    /**
     * Returns an earlier save's event as the file showed it. The event holds the merged record, which may include
     * fields from unpublished writes, and those are taken out again.
     */
    private static Event withoutUnseen(Event event, View before, View shown) {
        byte[] merged = event.kind() == Event.Kind.PUT ? Spelling.compactOf(event.value()) : null;
        byte[] logged = compact(before.get(event.collection(), event.key()));
        byte[] visible = compact(shown.get(event.collection(), event.key()));
        if (merged == null || logged == null || visible == null || Arrays.equals(logged, visible)) {
            return event;
        }
        byte[] value = requireNonNull(ThreeWay.editWins(logged, merged, visible));
        return Event.put(event.cause(), event.collection(), event.key(), value);
    }

    private static byte @Nullable [] compact(@Nullable Entry entry) {
        return entry == null ? null : Spelling.compactOf(entry.value());
    }
}
