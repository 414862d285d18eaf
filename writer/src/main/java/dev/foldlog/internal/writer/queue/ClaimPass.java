package dev.foldlog.internal.writer.queue;

import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.entry.Position;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import dev.foldlog.internal.writer.operation.LeasedItem;
import dev.foldlog.internal.writer.operation.Receipt;
import dev.foldlog.internal.writer.operation.Result;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The work of one {@link Claim}: gathers the ready items from the lanes and from past the cursor, and leases them. */
final class ClaimPass {
    /**
     * The oldest items are leased first, but a lane is in the order of waking. So a claim reads this many more due
     * tickets from each lane than it wants items, and picks the oldest among them.
     */
    private static final int LOOKAHEAD = 32;

    /** The most tickets that one claim handles in a lane, to bound its time under the lock. The next claim goes on. */
    private static final int MOST_WOKEN = 20_000;

    private static final int MOST_BYTES = 8 << 20;

    /**
     * A claim that finds nothing normally writes nothing. It does save the ledger once a cursor or a lane's start has
     * advanced by this much, 1000 seqs, so that later claims need not step over the same deleted records again.
     */
    private static final long WORTH_SAVING = Position.startOf(1000);

    /** {@code filed} is the ticket under the item's key, which may be left from an earlier item with that key. */
    private record ReadyItem(Entry item, Ledger.@Nullable Filed filed) {
        @Nullable
        Ticket ownTicket() {
            return filed != null && filed.ticket().position() == item.position() ? filed.ticket() : null;
        }
    }

    private final DocumentEditor document;
    private final LedgerEditor ledger;
    private final long nowMillis;
    private final Claim claim;
    private final long end;
    private final Pointer place;
    private final List<ReadyItem> candidates = new ArrayList<>();
    private long nextWakeMillis = Long.MAX_VALUE;
    private boolean worthSaving;

    ClaimPass(DocumentEditor document, LedgerEditor ledger, long nowMillis, Claim claim) {
        this.document = document;
        this.ledger = ledger;
        this.nowMillis = nowMillis;
        this.claim = claim;
        this.end = Position.startOf(document.nextSeq());
        this.place = Pointer.stored(ledger.pointer);
    }

    Result claim() {
        if (Ledger.isAhead(ledger.latestMillis, nowMillis)) {
            restartWaits();
        }
        for (int lane = 0; lane < ledger.lanes.size(); lane++) {
            wake(ledger.lanes.get(lane));
        }
        long stop = readOn();
        candidates.sort(Comparator.comparingLong(candidate -> candidate.item.position()));
        List<LeasedItem> items = new ArrayList<>();
        long bytes = 0;
        for (ReadyItem candidate : candidates) {
            if (items.size() < claim.most() && bytes < MOST_BYTES) {
                LeasedItem item = lease(candidate);
                items.add(item);
                // A reply holds the key twice: once as it is, and once inside the receipt, with the collection.
                bytes += item.value().length + 3L * item.key().length() + 2L * ledger.pointer.length() + 64;
            } else if (candidate.ownTicket() == null) {
                stop = Math.min(stop, candidate.item.position());
            }
        }
        worthSaving |= stop - ledger.cursor > WORTH_SAVING
                && document.view().changedAt(ledger.pointer) >= Position.seqOf(ledger.cursor);
        ledger.cursor = stop;
        if (worthSaving || !document.events().isEmpty()) {
            ledger.save();
        }
        return new Result.Leased(items, nextWakeMillis == Long.MAX_VALUE ? 0 : nextWakeMillis);
    }

    /**
     * Handles a clock that has gone back. Each ticket that seems to be filed in the future starts its wait again, at
     * the end of a lane, where it no longer blocks tickets that wake sooner. It is not made due at once, because its
     * worker may have only just begun.
     */
    private void restartWaits() {
        worthSaving = true;
        int restarted = 0;
        for (Lane lane : List.copyOf(ledger.lanes)) {
            for (Iterator<Entry> tickets = document.view().scan(lane.collection, lane.start); tickets.hasNext(); ) {
                Entry entry = tickets.next();
                Ticket ticket = Ticket.decode(entry.value());
                if (!Ledger.isAhead(lane.filedAtMillis(ticket), nowMillis)) {
                    continue;
                }
                if (restarted++ == MOST_WOKEN) {
                    nextWakeMillis = nowMillis;
                    return;
                }
                long leftMillis = lane.leftMillis(ticket, nowMillis);
                ledger.remove(entry.key(), new Ledger.Filed(lane.collection, ticket));
                ledger.schedule(entry.key(), ticket, nowMillis, leftMillis);
            }
        }
        ledger.filedUpTo(nowMillis);
    }

    private void wake(Lane lane) {
        Iterator<Entry> tickets = document.view().scan(lane.collection, lane.start);
        long start = end;
        for (int woken = 0, ready = 0; tickets.hasNext(); woken++) {
            Entry entry = tickets.next();
            Ticket ticket = Ticket.decode(entry.value());
            start = Math.min(start, entry.position());
            if (ticket.wakeMillis() > nowMillis || woken == MOST_WOKEN || ready == claim.most() + LOOKAHEAD) {
                nextWakeMillis = Math.min(nextWakeMillis, ticket.wakeMillis());
                break;
            }
            ready += consider(entry.key(), new Ledger.Filed(lane.collection, ticket)) ? 1 : 0;
        }
        worthSaving |= start - lane.start > WORTH_SAVING
                && document.view().changedAt(lane.collection) >= Position.seqOf(lane.start);
        lane.start = start;
    }

    /**
     * Handles a ticket that has woken: files it again if it is not due yet, drops it if its item is gone or not ready,
     * and moves it to the dead if no attempt is left. Otherwise the item becomes a candidate, and this returns true.
     */
    private boolean consider(String key, Ledger.Filed filed) {
        Ticket ticket = filed.ticket();
        Entry item = document.view().get(ledger.pointer, key);
        boolean exists = item != null && item.position() == ticket.position();
        if (exists && ticket.dueMillis() > nowMillis) {
            ledger.remove(key, filed);
            ledger.schedule(key, ticket, nowMillis, ticket.dueMillis() - nowMillis);
            nextWakeMillis = Math.min(nextWakeMillis, ticket.dueMillis());
        } else if (item == null || !exists || !ledger.items.isReady(item)) {
            ledger.remove(key, filed); // A change to the item or to the rule can make it ready again.
        } else if (ledger.isSpent(item, ticket)) {
            ledger.remove(key, filed);
            ledger.bury(key, ticket.unclaimed(ticket.attempts(), ticket.failure()), nowMillis);
        } else {
            return candidates.add(new ReadyItem(item, filed));
        }
        return false;
    }

    /** Adds the ready items past the cursor that have no ticket, and returns the position up to which it has read. */
    private long readOn() {
        int found = 0;
        int skipped = 0;
        for (Iterator<Entry> items = document.view().scan(ledger.pointer, ledger.cursor); items.hasNext(); ) {
            Entry item = items.next();
            ReadyItem candidate = new ReadyItem(item, ledger.find(item.key()));
            if (candidate.ownTicket() != null || !ledger.items.isReady(item)) {
                worthSaving |= ++skipped > LOOKAHEAD;
            } else if (candidates.add(candidate) && ++found == claim.most()) {
                return item.position() + 1;
            }
        }
        return end;
    }

    private LeasedItem lease(ReadyItem candidate) {
        String key = candidate.item.key();
        byte[] value = ledger.items.value(candidate.item);
        Ticket own = candidate.ownTicket();
        Ticket ticket =
                own == null || ledger.items.isReplaced(candidate.item, own) ? Ticket.fresh(candidate.item) : own;
        ledger.remove(key, candidate.filed);
        ledger.schedule(key, ticket.claimed(document.nextSeq(), value), nowMillis, claim.leaseMillis());
        return new LeasedItem(key, value, new Receipt(document.nextSeq(), place, key), ticket.attempts() + 1);
    }
}
