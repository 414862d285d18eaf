package dev.foldlog.internal.api.typed;

import dev.foldlog.internal.base.limits.Limits;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.util.RawValue;

/** Maps a type through Jackson 3. Only a program that names a class or a {@code TypeReference} loads it. */
public final class JacksonCodec<T> {
    private final ObjectMapper mapper;
    private final JavaType type;
    private final ObjectReader reader;
    private final ObjectWriter writer;
    private final Map<Class<?>, ObjectWriter> genericWriters = new ConcurrentHashMap<>();

    private JacksonCodec(ObjectMapper mapper, Type type) {
        this.mapper = mapper;
        this.type = mapper.constructType(type);
        this.reader = mapper.readerFor(this.type);
        // A container is written by its declared type, which gives the types of its elements. Any other value is
        // written by its own class, which may be a subclass with more fields.
        this.writer = this.type.isContainerType() ? mapper.writerFor(this.type) : mapper.writer();
    }

    /**
     * Returns the codec of a type, using a mapper from {@link #adapt}, or the default mapper if {@code mapper} is null.
     */
    public static <T> RecordCodec<T> of(Type type, @Nullable ObjectMapper mapper) {
        JacksonCodec<T> jackson = new JacksonCodec<>(mapper != null ? mapper : defaultMapper(), type);
        return new CheckedCodec<>(
                jackson::encode,
                jackson.reader::readValue,
                "as a " + jackson.type.getRawClass().getSimpleName());
    }

    /** Returns a copy of an application's mapper that also knows Jackson 2's nodes. */
    public static ObjectMapper adapt(ObjectMapper mapper) {
        return mapper.rebuild().addModule(Jackson2Nodes.module()).build();
    }

    /**
     * Returns the default mapper. It takes whatever a store can hold, rounds no number through a double, and keeps the
     * offsets and zones of times.
     */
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
                .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
                .addModule(Jackson2Nodes.module())
                .build();
    }

    private byte[] encode(T value) {
        if (type.isJavaLangObject()) {
            return writer.writeValueAsBytes(tagged(value, 0));
        }
        boolean generic = type.hasGenericTypes() && !type.isContainerType();
        return (generic ? genericWriters.computeIfAbsent(value.getClass(), this::writerWithTypeArguments) : writer)
                .writeValueAsBytes(value);
    }

    /**
     * Returns a writer for a value's own class with the declared type arguments. Only those tell Jackson that the
     * payload of an {@code Envelope<Event>} needs a type tag.
     */
    private ObjectWriter writerWithTypeArguments(Class<?> actual) {
        return mapper.writerFor(mapper.getTypeFactory().constructSpecializedType(type, actual, true));
    }

    /**
     * Prepares a value with no declared type, such as a patch. Jackson leaves out the type tag of an object inside an
     * untyped map or list, but writes the tag for an object on its own. So each such object is written on its own
     * first, and embedded as raw JSON.
     */
    private @Nullable Object tagged(@Nullable Object value, int depth) {
        if (value == null) {
            return null;
        }
        if (depth > Limits.NESTING) {
            throw new IllegalArgumentException("it nests deeper than the limit of " + Limits.NESTING + " levels");
        }
        if (value instanceof Object[] array) {
            return tagged(Arrays.asList(array), depth);
        }
        // A class of the application's may have a serializer of its own, even if it is a map or a list.
        if (!ObjectTree.isJdk(value.getClass())) {
            return depth == 0 ? value : new RawValue(writer.writeValueAsString(value));
        }
        if (value instanceof Map<?, ?> map) {
            Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
            map.forEach((name, member) -> copy.put(name, tagged(member, depth + 1)));
            return copy;
        }
        return value instanceof Collection<?> items
                ? items.stream().map(item -> tagged(item, depth + 1)).toList()
                : value;
    }
}
