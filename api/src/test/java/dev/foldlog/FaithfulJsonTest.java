package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.testing.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.json.JsonMapper;

class FaithfulJsonTest {
    @TempDir
    Path directory;

    static Stream<Arguments> savedFiles() throws IOException {
        List<UnaryOperator<String>> ways = List.of(
                text -> text,
                text -> text.replaceAll("\r?\n", "\r\n"),
                text -> "\ufeff" + text.replace("\ufeff", "").stripTrailing(),
                text -> text.replace("  ", "\t") + "\n\n");
        return Corpus.files("json-files", "*.json").stream()
                .filter(file -> !file.toString().contains(".jsonc"))
                .flatMap(file -> ways.stream().map(way -> Arguments.of(file, way)));
    }

    @ParameterizedTest
    @MethodSource("savedFiles")
    void aRealFileComesBackByteForByteAfterAPutAndADelete(Path source, UnaryOperator<String> saved) throws IOException {
        String original = saved.apply(Files.readString(source));
        Path file = Files.writeString(directory.resolve("my file.json"), original);
        try (Store store = Store.open(file)) {
            assertThat(Stores.export(store.snapshot())).isEqualTo(original);
            for (Status.CollectionInfo collection : store.status().collections()) {
                Records<JsonNode> records = store.collection(collection.name(), JsonNode.class);
                records.put("added", Stores.tree("{'n':[1,{'é':2}]}"));
                store.publish();
                assertThat(Stores.read(file).toString()).contains("\"n\":[1,{\"é\":2}]");
                records.delete("added");
            }
        }
        assertThat(Files.readString(file)).isEqualTo(original);
        assertThat(Stores.kept(file, "original"))
                .singleElement()
                .satisfies(kept -> assertThat(Files.readString(kept)).isEqualTo(original));
    }

    @Test
    void commentsAreRefusedUnlessTheyMayBeDropped() throws IOException {
        Path source = Corpus.files("json-files", "*.jsonc.json").get(0);
        Path file = Corpus.copy(source, directory);
        assertThatThrownBy(() -> Store.open(file)).hasMessageContainingAll("a comment at line", "dropComments()");
        Store.open(file, StoreOptions.defaults().dropComments()).close();
        ObjectMapper lenient = JsonMapper.builder()
                .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
                .build();
        assertThat(new JsonMapper().readTree(file)).isEqualTo(lenient.readTree(source));
        assertThat(Stores.kept(file, "original").get(0)).hasSameBinaryContentAs(source);
        assertThat(Stores.verify(file).head()).isEqualTo(1);
    }

    @Test
    void aWriteChangesOnlyTheLinesOfItsRecordAtAnyDepth() throws IOException {
        String original =
                "{\r\n\t\"a\": {\r\n\t\t\"tasks\": [\r\n\t\t\t{\r\n\t\t\t\t\"id\": 1,\r\n\t\t\t\t\"s\": \"\\u00e9\\/\",\r\n\t\t\t\t\"n\": 1\r\n\t\t\t},\r\n"
                        + "\t\t\t{ \"id\": 2, \"x\": 1E+2 }\r\n\t\t]\r\n\t}\r\n}";
        Path file = Files.writeString(directory.resolve("db.json"), original);
        try (Store store = Store.open(file)) {
            Records<JsonNode> tasks = store.collection("/a/tasks", JsonNode.class);
            tasks.increment("1", "/n", 1);
            assertThatThrownBy(() -> tasks.put("1", Stores.tree("{'id':3}"))).isInstanceOf(InvalidInputException.class);
        }
        assertThat(Files.readString(file)).isEqualTo(original.replace("\"n\": 1", "\"n\": 2"));
    }

    @Test
    void anEmptyFileIsAnEmptyStore() throws IOException {
        Path file = Files.createFile(directory.resolve("db.json"));
        Store.open(file).close();
        assertThat(file).isEmptyFile();
        try (Store store = Store.open(file)) {
            store.collection("", Integer.class).put("a", 1);
        }
        assertThat(Files.readString(file)).isEqualTo("{\n  \"a\": 1\n}\n");
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 2"})
    void aRepeatedKeyIsRefusedUntilOneIsChosen(boolean keepFirst, int value) throws IOException {
        Path file = Files.write(directory.resolve("db.json"), Stores.json("{\n'a':1,\n'a':2\n}"));
        assertThatThrownBy(() -> Store.open(file))
                .hasMessageContainingAll("line 2 and line 3", "StoreOptions.duplicates", "drops 1 of the");
        Store.open(file, StoreOptions.defaults().duplicates(keepFirst)).close();
        assertThat(Files.readString(file)).isEqualTo("{\n\"a\":" + value + "\n}");
    }
}
