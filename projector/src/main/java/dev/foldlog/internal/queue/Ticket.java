package dev.foldlog.internal.queue;

import dev.foldlog.internal.bytes.ByteSink;
import dev.foldlog.internal.entry.Entry;
import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.json.JsonText;
import java.util.List;

/**
 * What a queue knows of one item beyond its value.
 *
 * @param position of the item; a later record with the same key is another item
 * @param attempts how often it has been claimed
 * @param dueMillis when it is ready again
 * @param wakeMillis when its lane looks at it, which is no later
 * @param claimSeq of the claim that holds it, or 0
 * @param reason why the last attempt failed
 */
public record Ticket(long position, long attempts, long dueMillis, long wakeMillis, long claimSeq, String reason) {
    static Ticket fresh(Entry item) {
        return new Ticket(item.position(), 0, 0, 0, 0, "");
    }

    static Ticket decode(byte[] value) {
        List<Json> fields = Json.of(value).elements();
        return new Ticket(
                fields.get(0).longValue(),
                fields.get(1).longValue(),
                fields.get(2).longValue(),
                fields.get(3).longValue(),
                fields.get(4).longValue(),
                fields.get(5).text());
    }

    byte[] encode() {
        ByteSink out = new ByteSink(80).put('[');
        for (long number : new long[] {position, attempts, dueMillis, wakeMillis, claimSeq}) {
            out.putAscii(Long.toString(number)).put(',');
        }
        return JsonText.quote(reason, out).put(']').copy();
    }

    Ticket at(long newPosition) {
        return new Ticket(newPosition, attempts, dueMillis, wakeMillis, claimSeq, reason);
    }

    Ticket timed(long due, long wake) {
        return new Ticket(position, attempts, due, wake, claimSeq, reason);
    }

    Ticket with(long newAttempts, long newClaimSeq, String newReason) {
        return new Ticket(position, newAttempts, dueMillis, wakeMillis, newClaimSeq, newReason);
    }
}
