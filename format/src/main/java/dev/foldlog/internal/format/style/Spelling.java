package dev.foldlog.internal.format.style;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.ByteSource;
import org.jspecify.annotations.Nullable;

/**
 * A record's value as the log stores it. Mostly that is just its compact JSON. A record that is itself a collection, or
 * that was adopted in a spelling which its container's style would not give back, is stored as
 *
 * <pre>
 * 0x01 present:u8 [sized(compact)] [sized(gap)] [sized(head)] [sized(text)] [sized(tail)]
 * </pre>
 *
 * where bits 0 to 4 of {@code present} say which parts follow. A part that is absent takes the container's style.
 *
 * @param compact null if the record is a collection, whose records hold the value
 * @param gap the white space before the item
 * @param head the member's name and colon
 * @param text the value
 * @param tail the white space before the next comma
 */
public record Spelling(
        byte @Nullable [] compact,
        byte @Nullable [] gap,
        byte @Nullable [] head,
        byte @Nullable [] text,
        byte @Nullable [] tail) {
    public static final Spelling COLLECTION = new Spelling(null, null, null, null, null);

    private static final int MARKER = 1;

    public static Spelling decode(byte[] stored) {
        if (isPlain(stored)) {
            return new Spelling(stored, null, null, null, null);
        }
        ByteSource in = new ByteSource(stored, 2, stored.length);
        int present = stored[1];
        return new Spelling(
                part(in, present, 0),
                part(in, present, 1),
                part(in, present, 2),
                part(in, present, 3),
                part(in, present, 4));
    }

    /** Returns the compact JSON of a stored value, or null if it stands for a collection. */
    public static byte @Nullable [] compactOf(byte[] stored) {
        return isPlain(stored) ? stored : part(new ByteSource(stored, 2, stored.length), stored[1], 0);
    }

    public static boolean isPlain(byte[] stored) {
        return stored[0] != MARKER;
    }

    /** Returns this item with its value handed over to a collection. */
    public Spelling asCollection() {
        return new Spelling(null, gap, head, null, tail);
    }

    public byte[] encode() {
        if (compact != null && gap == null && head == null && text == null && tail == null) {
            return compact;
        }
        ByteSink out = new ByteSink(64).put(MARKER).put(0);
        int present =
                put(out, compact, 0) | put(out, gap, 1) | put(out, head, 2) | put(out, text, 3) | put(out, tail, 4);
        out.array()[1] = (byte) present;
        return out.finish();
    }

    private static int put(ByteSink out, byte @Nullable [] part, int bit) {
        if (part == null) {
            return 0;
        }
        out.putSized(part);
        return 1 << bit;
    }

    private static byte @Nullable [] part(ByteSource in, int present, int bit) {
        return (present >> bit & 1) == 0 ? null : in.readBytes(in.readVarint());
    }
}
