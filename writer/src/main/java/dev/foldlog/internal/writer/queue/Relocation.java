package dev.foldlog.internal.writer.queue;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.layout.Shape;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Moves one queue's tickets to the records that its items have become. A ticket names its item by key and position.
 * Both change when the queue, or an array that contains it, is rekeyed, and when a revert undoes a rekeying or a split.
 */
final class Relocation {

    /** {@code place} is an index into {@link Ledger#places}. */
    private record Carried(int place, String key, Ticket ticket) {}

    private final DocumentEditor document;
    private final LedgerEditor source;
    private final String to;
    private final String rule;
    private final List<Carried> carried = new ArrayList<>();

    private Relocation(DocumentEditor document, String from, String to, Counterparts counterparts) {
        this.document = document;
        this.source = new LedgerEditor(document, from, Cause.REKEY);
        this.to = to;
        this.rule = ruleOf(from);
        List<String> places = source.places();
        for (int place = 0; place < places.size(); place++) {
            for (Entry entry : document.view().all(places.get(place))) {
                Ticket ticket = Ticket.decode(entry.value());
                Entry old = document.base().get(from, entry.key());
                Entry item = old == null || old.position() != ticket.position()
                        ? null
                        : counterparts.record(from, to, entry.key());
                if (item != null) {
                    carried.add(new Carried(
                            place, item.key(), ticket.at(item.position()).renamedFrom(from, entry.key())));
                }
            }
        }
    }

    /**
     * Moves the tickets of each queue that the events have reshaped, and returns those queues' old and new pointers.
     */
    static Set<String> follow(DocumentEditor document, List<Event> events) {
        List<String> roots = new ArrayList<>(0);
        for (Event event : events) {
            if (reshapes(document, event)) {
                roots.add(event.key());
            }
        }
        if (roots.isEmpty()) {
            return Set.of();
        }
        Set<String> reshaped = Set.copyOf(roots);
        Predicate<String> isReshaped =
                pointer -> !ItemName.holding(pointer, "", reshaped::contains).isEmpty();
        Counterparts counterparts = new Counterparts(document, isReshaped);
        List<Relocation> moves = new ArrayList<>();
        Set<String> pointers = new HashSet<>();
        for (String from : QueueAdmin.pointers(document.base())) {
            boolean moved = isReshaped.test(from) && document.base().layout().shape(from) != null;
            String to = moved ? counterparts.collection(from) : null;
            if (to != null) {
                moves.add(new Relocation(document, from, to, counterparts));
                Collections.addAll(pointers, from, to);
            }
        }
        // All old tickets are removed before any new ones are filed, because two queues may have swapped pointers.
        moves.forEach(Relocation::leave);
        moves.forEach(Relocation::arrive);
        return pointers;
    }

    private static boolean reshapes(DocumentEditor document, Event event) {
        if (!event.collection().equals(Event.LAYOUT) || !Layout.isPointer(event.key())) {
            return false;
        }
        Shape was = document.base().layout().shape(event.key());
        Shape is = document.view().layout().shape(event.key());
        return was != null
                && (is == null || event.cause() == Cause.REKEY || !Objects.equals(was.keyField(), is.keyField()));
    }

    private void leave() {
        clear(source);
        document.add(Event.delete(Cause.REKEY, Hidden.QUEUES.collection(), source.pointer));
        if (!to.equals(source.pointer)) {
            setRule(source.pointer, "");
        }
    }

    private void arrive() {
        LedgerEditor target = new LedgerEditor(document, to, Cause.REKEY);
        clear(target);
        target.imitate(source);
        List<String> places = target.places();
        carried.forEach(each -> target.file(each.key, places.get(each.place), each.ticket));
        target.save();
        setRule(to, rule);
    }

    private void clear(LedgerEditor ledger) {
        for (String place : ledger.places()) {
            document.view().all(place).forEach(entry -> document.add(Event.delete(Cause.REKEY, place, entry.key())));
        }
    }

    private void setRule(String pointer, String wanted) {
        if (!wanted.equals(ruleOf(pointer))) {
            document.add(Layout.setReadinessRule(Cause.REKEY, pointer, wanted));
        }
    }

    private String ruleOf(String pointer) {
        return requireNonNullElse(document.view().layout().readinessRule(pointer), "");
    }
}
