package dev.foldlog.internal.log.transaction;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.base.bytes.ByteSource;
import dev.foldlog.internal.base.bytes.Digests;
import java.util.Arrays;

/**
 * Steps through the events that {@link TransactionEncoder} wrote, and copies nothing unless it is asked for an
 * {@link #event}. An event that was erased whole is read as a placeholder, so that the other events keep their indexes.
 * Not thread-safe.
 */
public final class EventReader {
    private static final byte[] NOTHING = {};

    private final RepeatedField<OpField> opFields =
            new RepeatedField<>(bytes -> OpField.parse(new String(bytes, UTF_8)));
    private final RepeatedField<String> collections = new RepeatedField<>(bytes -> new String(bytes, UTF_8));
    private byte[] bytes = NOTHING;
    private ByteSource in = new ByteSource(NOTHING);
    private Event.Kind kind = Event.Kind.ERASED;
    private OpField opField = OpField.parse("");
    private String collection = "";
    private int keyStart;
    private int valueStart;
    private int valueEnd;

    /** Starts before the first event of the body that lies between {@code from} and {@code to}. */
    public EventReader start(byte[] array, int from, int to) {
        bytes = array;
        in = new ByteSource(array, from, to);
        in.skip(in.readVarint());
        return this;
    }

    /** Moves to the next event, or returns false if there is none. */
    public boolean next() {
        if (!in.hasMore()) {
            return false;
        }
        int code = in.readByte();
        opField = opFields.read(bytes, in);
        int length = in.readVarint();
        valueEnd = in.position() + length;
        if ((code & TransactionEncoder.ERASED) != 0) {
            in.skip(Digests.SHA256_BYTES);
            if (in.position() == valueEnd) {
                kind = Event.Kind.ERASED;
                collection = Event.HISTORY;
                keyStart = valueEnd;
                valueStart = valueEnd;
                return true;
            }
        }
        kind = Event.Kind.of(code & ~TransactionEncoder.ERASED);
        in.skip(TransactionEncoder.SALT_BYTES);
        collection = collections.read(bytes, in);
        keyStart = in.skip(in.readVarint());
        valueStart = in.skip(valueEnd - in.position());
        return true;
    }

    public Event.Kind kind() {
        return kind;
    }

    /** Returns the collection's name, which is the same instance for as long as the name repeats. */
    public String collection() {
        return collection;
    }

    public String key() {
        return new String(bytes, keyStart, valueStart - keyStart, UTF_8);
    }

    /** Returns the hash code of {@link #key}. For a key in ASCII it makes no string. */
    public int keyHashCode() {
        int hash = 0;
        int highBits = 0;
        for (int at = keyStart; at < valueStart; at++) {
            hash = 31 * hash + bytes[at];
            highBits |= bytes[at];
        }
        return highBits < 0 ? key().hashCode() : hash;
    }

    /** Returns where the key's UTF-8 starts in the array. It ends where the value starts. */
    public int keyStart() {
        return keyStart;
    }

    public int valueStart() {
        return valueStart;
    }

    public int valueEnd() {
        return valueEnd;
    }

    /** Returns whether the event has a {@link Event#keptVersion}, as few do. */
    public boolean keepsVersion() {
        return opField.keptVersion() != 0;
    }

    public Event event() {
        byte[] value = Arrays.copyOfRange(bytes, valueStart, valueEnd);
        return new Event(
                kind, opField.cause(), collection, key(), value, opField.keptVersion(), opField.keptPosition());
    }
}
