package dev.foldlog.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import tools.jackson.databind.json.JsonMapper;

/** Writes the server's own records as JSON. Members that are null are left out. */
final class JsonBodies {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .changeDefaultPropertyInclusion(inclusion -> inclusion.withValueInclusion(JsonInclude.Include.NON_NULL))
            .build();

    private JsonBodies() {}

    static byte[] of(Object body) {
        return MAPPER.writeValueAsString(body).getBytes(UTF_8);
    }
}
