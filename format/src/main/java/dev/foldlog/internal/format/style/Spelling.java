package dev.foldlog.internal.format.style;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.ByteSource;
import org.jspecify.annotations.Nullable;

/**
 * One item of a container: its value, and whatever else is needed to write its text back byte for byte.
 *
 * <p>Most items are written just as their container's {@link Style} says, and are encoded as their compact JSON alone.
 * Two kinds need more: an item that is written in another way, and a collection, which is a container whose own items
 * are kept one by one. They are encoded as
 *
 * <pre>
 * 0x01 present:u8 [sized(compact)] [sized(gap)] [sized(head)] [sized(text)] [sized(tail)]
 * </pre>
 *
 * where bits 0 to 4 of {@code present} say which parts follow. A part that is absent takes the container's style.
 *
 * @param compact the value without white space; null for a collection, whose own items hold the value
 * @param gap the white space before the item
 * @param head the member's name and colon
 * @param text the value as it was written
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

    public static Spelling decode(byte[] encoded) {
        if (isPlain(encoded)) {
            return new Spelling(encoded, null, null, null, null);
        }
        ByteSource in = new ByteSource(encoded, 2, encoded.length);
        int present = encoded[1];
        return new Spelling(
                part(in, present, 0),
                part(in, present, 1),
                part(in, present, 2),
                part(in, present, 3),
                part(in, present, 4));
    }

    /** Returns the compact JSON of an encoded item, or null if it stands for a collection. */
    public static byte @Nullable [] compactOf(byte[] encoded) {
        return isPlain(encoded) ? encoded : part(new ByteSource(encoded, 2, encoded.length), encoded[1], 0);
    }

    /** Returns whether an encoded item stands for a collection, and so holds no value. It copies nothing. */
    public static boolean isCollection(byte[] encoded) {
        return !isPlain(encoded) && (encoded[1] & 1) == 0;
    }

    /** Returns whether an encoded item is nothing but compact JSON. */
    public static boolean isPlain(byte[] encoded) {
        return encoded[0] != MARKER;
    }

    /** Returns this item as a collection: the text around the value is kept, and the value is left out. */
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
