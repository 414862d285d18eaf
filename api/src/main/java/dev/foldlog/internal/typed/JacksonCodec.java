package dev.foldlog.internal.typed;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.document.RowAlignment;
import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.json.JsonText;
import dev.foldlog.internal.json.JsonValidator;
import dev.foldlog.internal.transaction.Limits;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** Maps a type through Jackson. */
public final class JacksonCodec<T> implements Codec<T> {
    private final String typeName;
    private final ObjectReader reader;
    private final ObjectWriter writer;

    public JacksonCodec(ObjectMapper mapper, Type type) {
        JavaType javaType = mapper.constructType(type);
        this.typeName = javaType.getRawClass().getSimpleName();
        this.reader = mapper.readerFor(javaType);
        // A declared type that is generic or polymorphic knows more than the value's class; any other may know less.
        this.writer = javaType.isContainerType() ? mapper.writerFor(javaType) : mapper.writer();
    }

    /** Returns the default mapper, which takes whatever a store can hold and rounds no number through a double. */
    public static ObjectMapper defaultMapper() {
        return Default.MAPPER;
    }

    private static final class Default {
        static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                        .streamReadConstraints(StreamReadConstraints.builder()
                                .maxNestingDepth(2 * Limits.NESTING)
                                .maxNameLength(Limits.RECORD_BYTES)
                                .build())
                        .streamWriteConstraints(StreamWriteConstraints.builder()
                                .maxNestingDepth(2 * Limits.NESTING)
                                .build())
                        .build())
                .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .build();
    }

    @Override
    public byte[] encode(T value) {
        try {
            return JsonValidator.record(
                    "the value", writer.writeValueAsBytes(requireNonNull(value, "a record's value")));
        } catch (JacksonException e) {
            throw new InvalidInputException("cannot write a " + typeName + " as JSON: " + e.getOriginalMessage(), e);
        }
    }

    @Override
    public T decode(String key, byte[] json) {
        T value;
        try {
            value = reader.readValue(json);
        } catch (JacksonException e) {
            throw new InvalidInputException(
                    "cannot read the record " + JsonText.quoted(key) + " as a " + typeName + ": "
                            + e.getOriginalMessage(),
                    e);
        }
        if (value == null) {
            throw new InvalidInputException("the record " + JsonText.quoted(key) + " is null, which is no " + typeName
                    + "; read it as a JsonNode");
        }
        return value;
    }

    @Override
    public byte[] update(String key, byte[] stored, UnaryOperator<T> change) {
        T value = decode(key, stored);
        byte[] before = encode(value);
        byte[] after = encode(requireNonNull(change.apply(value), "an update must return a value"));
        return Arrays.equals(before, stored)
                ? after
                : carryOver(Json.of(stored), Json.of(before), Json.of(after)).toBytes();
    }

    /** Makes, to {@code stored}, the changes that lead from {@code before} to {@code after}. */
    private static Json carryOver(Json stored, Json before, Json after) {
        if (Arrays.equals(before.toBytes(), after.toBytes())) {
            return stored;
        }
        if (stored.isObject() && before.isObject() && after.isObject()) {
            stored.members().keySet().removeIf(name -> before.get(name) != null && after.get(name) == null);
            after.members().forEach((name, changed) -> {
                Json was = before.get(name);
                Json original = stored.get(name);
                if (was != null && original != null) {
                    stored.with(name, carryOver(original, was, changed));
                } else if (was == null || !Arrays.equals(was.toBytes(), changed.toBytes())) {
                    stored.with(name, changed);
                }
            });
            return stored;
        }
        if (stored.isArray()
                && before.isArray()
                && after.isArray()
                && stored.elements().size() == before.elements().size()) {
            int[] matches = RowAlignment.align(rows(before), rows(after));
            for (int i = 0; i < matches.length; i++) {
                if (matches[i] >= 0) {
                    after.elements()
                            .set(
                                    i,
                                    carryOver(
                                            stored.elements().get(matches[i]),
                                            before.elements().get(matches[i]),
                                            after.elements().get(i)));
                }
            }
        }
        return after;
    }

    private static List<byte[]> rows(Json array) {
        return array.elements().stream().map(Json::toBytes).toList();
    }
}
