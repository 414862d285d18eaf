package dev.foldlog.internal.api.typed;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.JsonValidator;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/**
 * Wraps the application's mapper or Jackson. It checks what the mapper returns, and in an update it keeps the fields
 * that the mapper ignores.
 *
 * @param wanted the words that tell, in an error message, how the record was to be read, such as "as a Mail"
 */
public record CheckedCodec<T>(Encoder<T> encoder, Decoder<T> decoder, String wanted) implements RecordCodec<T> {
    /** Turns a value into JSON. */
    public interface Encoder<T> {
        byte[] encode(T value) throws IOException;
    }

    /** Turns JSON into a value. */
    public interface Decoder<T> {
        T decode(byte[] json) throws IOException;
    }

    @Override
    public byte[] encode(T value) {
        requireNonNull(value, "a record's value");
        byte[] json;
        try {
            json = requireNonNull(encoder.encode(value), "the codec returned null");
        } catch (IOException | RuntimeException e) {
            throw new InvalidInputException(
                    "cannot write a " + value.getClass().getSimpleName() + " as JSON: " + reason(e), e);
        } catch (LinkageError e) {
            throw JacksonVersions.explainIfTheirs(e);
        }
        return JsonValidator.record("the value", json);
    }

    @Override
    public T decode(String key, byte[] json) {
        T value;
        try {
            value = decoder.decode(json.clone()); // The array may be the store's own.
        } catch (IOException | RuntimeException e) {
            throw new InvalidInputException(
                    "cannot read the record " + JsonText.quoted(key) + " " + wanted + ": " + reason(e), e);
        } catch (LinkageError e) {
            throw JacksonVersions.explainIfTheirs(e);
        }
        if (value == null) {
            throw new InvalidInputException("the record " + JsonText.quoted(key) + " is null when read " + wanted
                    + "; read it as a JsonNode or as byte[]");
        }
        return value;
    }

    @Override
    public byte[] update(String key, byte[] stored, UnaryOperator<T> change) {
        T value = decode(key, stored);
        byte[] before = encode(value);
        if (Arrays.equals(before, stored)) {
            return encode(changed(value, change));
        }
        // The value's objects are recorded before the function runs, because it may change its argument in place.
        ObjectTree objectsBefore = ObjectTree.of(value, before.length);
        T changed = changed(value, change);
        byte[] after = encode(changed);
        return CarryOver.apply(key, stored, before, objectsBefore, after, ObjectTree.of(changed, after.length));
    }

    private T changed(T value, UnaryOperator<T> change) {
        return requireNonNull(change.apply(value), "an update must return a value");
    }

    /**
     * Returns the first line of an exception's message. Jackson's further line gives a position in the bytes, which is
     * of no use to the reader.
     */
    private static String reason(Exception e) {
        return e.getMessage() == null
                ? e.toString()
                : e.getMessage().lines().findFirst().orElse("");
    }
}
