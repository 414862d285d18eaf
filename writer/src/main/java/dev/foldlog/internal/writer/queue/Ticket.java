package dev.foldlog.internal.writer.queue;

import dev.foldlog.internal.writer.operation.Receipt;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.document.ContentVersion;
import dev.foldlog.internal.projector.entry.Entry;

/**
 * What a queue knows of one item beyond its value.
 *
 * @param position of the item; a later record with the same key is another item
 * @param attempts how often it has been claimed
 * @param dueMillis when it is ready again
 * @param wakeMillis when its lane looks at it, which is no later
 * @param claimSeq of the claim that holds it, or 0
 * @param reason why the last attempt failed
 * @param valueDigest of the value that the attempts were made at, with the notes since; 0 if that is not known
 * @param receiptDigest of the claim's receipt, if the item has had another key since; otherwise 0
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

    /** The digests come last, and are left out where they are 0. */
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

    /** Returns whether the attempts are known to have been made at another value than this. */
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

    /** Remembers the name that the item has had until now, which is the one in its receipt. */
    Ticket renamedFrom(String pointer, String key) {
        if (claimSeq == 0 || receiptDigest != 0) {
            return this;
        }
        long digest = new Receipt(claimSeq, Pointer.stored(pointer), key).digest();
        return new Ticket(position, attempts, dueMillis, wakeMillis, claimSeq, reason, valueDigest, digest);
    }
}
