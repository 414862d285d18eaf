package dev.foldlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.testing.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class JsonCorpusTest {
    @TempDir
    Path directory;

    @Test
    void everyValidDocumentSurvivesAsAValue() throws IOException {
        Path file = directory.resolve("values.json");
        List<Path> documents = Corpus.files("json-parsing", "y_*.json");
        try (Store store = Store.open(file)) {
            for (Path document : documents) {
                store.collection("", byte[].class).put(document.getFileName().toString(), Files.readAllBytes(document));
            }
        }
        JsonNode published = Stores.read(file);
        try (Store store = Store.openReadOnly(file)) {
            for (Path document : documents) {
                String key = document.getFileName().toString();
                assertThat(published.get(key)).as(key).isEqualTo(Stores.read(document));
                String stored =
                        new String(store.collection("", byte[].class).get(key).orElseThrow(), UTF_8);
                assertThat(stored.replaceAll("\\s", ""))
                        .as(key)
                        .isEqualTo(Files.readString(document).replaceAll("\\s", ""));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"tests.json", "spec_tests.json"})
    void theJsonPatchSuitePasses(String suite) throws IOException {
        JsonNode cases = Stores.read(Corpus.path("json-patch/" + suite));
        assertThat(cases).isNotEmpty();
        try (Store store = Store.open(directory.resolve("patches.json"))) {
            Records<JsonNode> records = store.collection("", JsonNode.class);
            for (JsonNode test : cases) {
                if (test.path("disabled").asBoolean(false)) {
                    continue;
                }
                records.put("doc", test.get("doc"));
                Throwable refusal = catchThrowable(() -> records.patch("doc", test.get("patch")));
                if (test.has("error")) {
                    assertThat(refusal)
                            .as(test.toString())
                            .isInstanceOfAny(InvalidInputException.class, ConflictException.class);
                } else {
                    assertThat(refusal).as(test.toString()).isNull();
                }
                assertThat(records.get("doc"))
                        .as(test.toString())
                        .hasValue(test.has("expected") ? test.get("expected") : test.get("doc"));
            }
        }
    }
}
