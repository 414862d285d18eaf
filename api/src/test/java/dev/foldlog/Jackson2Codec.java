package dev.foldlog;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;

/** A codec as an application on Jackson 2 would write it. */
record Jackson2Codec<T>(Class<T> type) implements Codec<T> {
    static final ObjectMapper MAPPER = new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    @Override
    public byte[] encode(T value) throws IOException {
        return MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(value);
    }

    @Override
    public T decode(byte[] json) throws IOException {
        return MAPPER.readValue(json, type);
    }
}
