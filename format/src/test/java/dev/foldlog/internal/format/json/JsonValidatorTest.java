package dev.foldlog.internal.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.foldlog.error.InvalidInputException;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.json.JsonMapper;

class JsonValidatorTest {
    private static final ObjectMapper JACKSON = new JsonMapper();

    @Provide
    Arbitrary<String> nearlyJson() {
        return Arbitraries.of(
                        "{", "}", "[", "]", ",", ":", "\"a\"", "\"", "\\", "\\u00e9", "1", "0", "-", ".", "e", "true",
                        "null", " ", "\n", "é", "{\"a\":", "[1,")
                .list()
                .ofMinSize(1)
                .ofMaxSize(7)
                .map(tokens -> "[" + String.join("", tokens) + "]");
    }

    @Provide
    Arbitrary<String> objects() {
        return Combinators.combine(
                        Arbitraries.of("\"a\"", "\"\\u0061\"", "\"é\"", " \"b\" "),
                        Arbitraries.of("1", "\"x\"", "{\"a\":[{}]}", " null", "[1, 2]", "{} "))
                .as((name, value) -> name + ":" + value)
                .list()
                .ofMaxSize(4)
                .map(members -> "{" + String.join(",", members) + "}");
    }

    @Property(tries = 500, seed = "2")
    void theMembersThatAreFoundWhileCheckingAreThoseOfTheCompactText(@ForAll("objects") String text) {
        Json parsed = JsonValidator.parse("text", text.getBytes(UTF_8), 9);
        Json compact = Json.of(JsonValidator.compact("text", text.getBytes(UTF_8), 9));

        assertThat(parsed.members()).hasToString(compact.members().toString());
        assertThat(parsed.toBytes()).isEqualTo(compact.toBytes());
    }

    @Property(tries = 20_000, seed = "1")
    void acceptsWhatJacksonAccepts(@ForAll("nearlyJson") String text) {
        Throwable ours = catchThrowable(() -> JsonValidator.record("text", text.getBytes(UTF_8)));
        if (catchThrowable(() -> JACKSON.readTree(text)) == null) {
            assertThat(ours).isNull();
        } else {
            assertThat(ours).isInstanceOf(InvalidInputException.class);
        }
    }
}
