package dev.foldlog.internal.writer.queue;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.document.ContentVersion;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.writer.operation.Receipt;

/**
 * What a queue knows about one item, apart from its value.
 *
 * @param position of the item, which tells it from a later item with the same key
 * @param attempts how often the item has been claimed
 * @param dueMillis when the item is ready again
 * @param wakeMillis when a claim next looks at this ticket. That is before {@code dueMillis} if the ticket's lane has a
 *     shorter wait than the ticket needs.
 * @param claimSeq of the claim that holds the item, or 0
 * @param reason why the last attempt failed
 * @param valueDigest of the value that was claimed, updated by each note (see {@link QueueUpkeep}); 0 if not known
 * @param receiptDigest of the claim's receipt if the item has been rekeyed since, so that the receipt still works;
 *     otherwise 0
 */
record Ticket(
        long position,
        long attempts,
        long dueMillis,
        long wakeMillis,
        long claimSeq,
        String reason,
        long valueDigest,
        long receiptDigest) {
    static Ticket fresh(Entry item) {
        return new Ticket(item.position(), 0, 0, 0, 0, "", 0, 0);
    }

    /** Reads the fields in their order. The two digests come last, and are left out from the end if they are 0. */
    static Ticket decode(byte[] value) {
        FlatArrayReader fields = new FlatArrayReader(value);
        return new Ticket(
                fields.nextLong(),
                fields.nextLong(),
                fields.nextLong(),
                fields.nextLong(),
                fields.nextLong(),
                fields.nextString(),
                fields.hasNext() ? fields.nextLong() : 0,
                fields.hasNext() ? fields.nextLong() : 0);
    }

    byte[] encode() {
        ByteSink out = new ByteSink(96).put('[');
        for (long number : new long[] {position, attempts, dueMillis, wakeMillis, claimSeq}) {
            out.putAscii(Long.toString(number)).put(',');
        }
        JsonText.quote(reason, out);
        if (valueDigest != 0 || receiptDigest != 0) {
            out.put(',').putAscii(Long.toString(valueDigest));
        }
        if (receiptDigest != 0) {
            out.put(',').putAscii(Long.toString(receiptDigest));
        }
        return out.put(']').copy();
    }

    /** Returns whether the item is known to have had a different value when it was claimed. */
    boolean isForOtherThan(byte[] value) {
        return valueDigest != 0 && valueDigest != ContentVersion.of(value);
    }

    /** Returns whether a receipt holds the item, which is now under {@code key} in {@code pointer}. */
    boolean isHeldBy(Receipt receipt, String pointer, String key) {
        return claimSeq != 0
                && claimSeq == receipt.claimSeq()
                && (receiptDigest != 0
                        ? receiptDigest == receipt.digest()
                        : key.equals(receipt.key())
                                && pointer.equals(receipt.collection().text()));
    }

    /** Returns why the last attempt failed, once the ticket is due or among the dead. */
    String failure() {
        return claimSeq == 0 ? reason : "the lease ran out";
    }

    Ticket at(long newPosition) {
        return new Ticket(newPosition, attempts, dueMillis, wakeMillis, claimSeq, reason, valueDigest, receiptDigest);
    }

    Ticket timed(long due, long wake) {
        return new Ticket(position, attempts, due, wake, claimSeq, reason, valueDigest, receiptDigest);
    }

    Ticket claimed(long newClaimSeq, byte[] value) {
        return new Ticket(
                position, attempts + 1, dueMillis, wakeMillis, newClaimSeq, reason, ContentVersion.of(value), 0);
    }

    Ticket unclaimed(long newAttempts, String newReason) {
        return new Ticket(position, newAttempts, dueMillis, wakeMillis, 0, newReason, valueDigest, 0);
    }

    Ticket amended(byte[] value) {
        return new Ticket(
                position, attempts, dueMillis, wakeMillis, claimSeq, reason, ContentVersion.of(value), receiptDigest);
    }

    /**
     * Returns the ticket for an item that is rekeyed. A receipt holds the old pointer and key, so the ticket keeps that
     * receipt's digest to recognise it by.
     */
    Ticket renamedFrom(String pointer, String key) {
        if (claimSeq == 0 || receiptDigest != 0) {
            return this;
        }
        long digest = new Receipt(claimSeq, Pointer.stored(pointer), key).digest();
        return new Ticket(position, attempts, dueMillis, wakeMillis, claimSeq, reason, valueDigest, digest);
    }
}
