package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.testing.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.LifecycleContext;
import net.jqwik.api.lifecycle.SkipExecutionHook;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.opentest4j.TestAbortedException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class TdlTest {
    @TempDir
    Path directory;

    @Provide
    Arbitrary<List<JsonNode>> commands() {
        return command(3).list().ofMinSize(5).ofMaxSize(12);
    }

    /** Commands in the form that the Tcl reader prints. */
    private static Arbitrary<JsonNode> command(int depth) {
        Arbitrary<String> awkward = Arbitraries.of(
                        "a", "-x", " ", "\\", "{", "}", "[", "]", "$", "$tag", "\"", ";", "#", "\n", "\r", "\t", "\0",
                        "\177", "\032", "\ufeff", "é", "北", "😀", "\u0085", "\\\n", "{*}", "\\u0041")
                .list()
                .ofMaxSize(4)
                .map(parts -> String.join("", parts));
        Arbitrary<List<JsonNode>> body = depth == 0
                ? Arbitraries.just(List.of())
                : command(depth - 1).list().ofMaxSize(2).injectNull(0.3);
        return Combinators.combine(
                        Arbitraries.of("A", "b-c", "é", "/", "# x", ""),
                        awkward.list().ofSize(2).list().ofMaxSize(3),
                        body)
                .as((tag, pairs, children) -> {
                    ObjectNode node = Stores.JACKSON.createObjectNode().put("tag", tag);
                    boolean positional = !tag.matches("[Abé].*");
                    node.set("attrs", Stores.JACKSON.valueToTree(positional ? List.of() : pairs));
                    node.set("body", Stores.JACKSON.valueToTree(positional ? null : children));
                    return positional
                            ? node.set(
                                    "args",
                                    Stores.JACKSON.valueToTree(
                                            pairs.stream().flatMap(List::stream).toList()))
                            : node;
                });
    }

    private static ObjectNode record(JsonNode command) {
        ObjectNode record = Stores.JACKSON.createObjectNode().set("$tag", command.get("tag"));
        record.set(command.has("args") ? "$args" : "$more", command.get(command.has("args") ? "args" : "attrs"));
        return command.get("body").isNull()
                ? record
                : record.set(
                        "$body",
                        Stores.JACKSON.valueToTree(command.get("body")
                                .valueStream()
                                .map(TdlTest::record)
                                .toList()));
    }

    /** jqwik takes a failed assumption for rejected input, and would fail the property. */
    static final class SkipWithoutTcl implements SkipExecutionHook {
        @Override
        public SkipResult shouldBeSkipped(LifecycleContext context) {
            try {
                Corpus.requireTcl();
                return SkipResult.doNotSkip();
            } catch (TestAbortedException e) {
                return SkipResult.skip(e.getMessage());
            }
        }
    }

    @AddLifecycleHook(SkipWithoutTcl.class)
    @Property(tries = 40, seed = "4", shrinking = ShrinkingMode.OFF)
    void awkwardStringsAtAnyDepthReadBackTheSameInTclAndHere(@ForAll("commands") List<JsonNode> commands)
            throws IOException {
        Path arena = Files.createTempDirectory("foldlog-tdl");
        try (Store store = Store.open(arena.resolve("written.tdl"))) {
            for (int i = 0; i < commands.size(); i++) {
                store.collection(Pointer.child("", commands.get(i).get("tag").asString()), JsonNode.class)
                        .put("k" + i, record(commands.get(i)));
            }
            store.publish();
            assertThat(Stores.JACKSON.readTree(Corpus.readWithTcl(arena.resolve("written.tdl"))))
                    .containsExactlyElementsOf(commands);
            try (Store again =
                    Store.openReadOnly(Files.copy(arena.resolve("written.tdl"), arena.resolve("read.tdl")))) {
                for (JsonNode command : commands) {
                    String pointer = Pointer.child("", command.get("tag").asString());
                    assertThat(values(again, pointer)).isEqualTo(values(store, pointer));
                }
            }
        } finally {
            Disk.deleteTree(arena);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void theSampleIsReadAsTclReadsItAndComesBackByteForByte(String lineEnd) throws IOException {
        String original = "\ufeff# header" + lineEnd
                + Files.readString(Corpus.path("tdl/sample.punkcheck")).replace("\n", lineEnd);
        Path file = Files.writeString(directory.resolve(".punkcheck"), original);
        try (Store store = Store.open(file)) {
            Records<JsonNode> files = store.collection("FILEINFO", JsonNode.class);
            files.put("new", Stores.tree("{}"));
            files.delete("new");
            store.publish();
            assertThat(Files.readString(file)).isEqualTo(original);
            for (Records<JsonNode> records : List.of(files, store.collection("INSTALLER", JsonNode.class))) {
                records.list().forEach(record -> records.put(record.key(), record.value()));
            }
            store.publish();
            store.verify();
        }
        assertThat(Stores.JACKSON.readTree(Corpus.readWithTcl(file)))
                .isEqualTo(Stores.read(Corpus.path("tdl/sample.expected.json")));
    }

    @Test
    void everyWayOfQuotingIsReadAsTclReadsIt() throws IOException {
        Path file = Files.writeString(directory.resolve("quoting.tdl"), """
            A a "x\\ty\\x41\\101\\777\\u00e9\\q\\xg" b {1\\
                 2 \\{ "} c a$ d a\\ b"c ; A e \\
              f "B x 1; B \\"y\\" {2}"
            / text {more text}
            """);
        String expected = Corpus.readWithTcl(file);
        try (Store store = Store.open(file)) {
            Records<byte[]> records = store.collection("A", byte[].class);
            records.list().forEach(record -> records.put(record.key(), record.value()));
        }
        assertThat(Files.readString(file)).doesNotContain("\\101");
        assertThat(Corpus.readWithTcl(file)).isEqualTo(expected);
    }

    @Test
    void targetsCompareAsListsAndTheFirstSpellingStays() throws IOException {
        Path file = Files.writeString(directory.resolve("a.tdl"), "FILEINFO -targets {a\\ b  c} -n 1\n");
        try (Store store = Store.open(file)) {
            store.collection("FILEINFO", JsonNode.class).put("{a b} c", Stores.tree("{'-n':2,'-ok':true}"));
            assertThat(values(store, "FILEINFO"))
                    .containsExactly(Stores.tree("{'-targets':'a\\\\ b  c','-n':'2','-ok':'true'}"));
        }
    }

    @Test
    void rekeyingKeepsEveryByte() throws IOException {
        Path file = Files.writeString(directory.resolve("a.tdl"), "A -id x\n\nB -n 1\nA   -id y\n");
        Store.open(file).close();
        try (Store store = Store.open(file, StoreOptions.defaults().key("A", "-id"))) {
            assertThat(store.collection("A", JsonNode.class).list())
                    .extracting(Versioned::key)
                    .containsExactly("x", "y");
        }
        assertThat(Files.readString(file)).isEqualTo("A -id x\n\nB -n 1\nA   -id y\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '@',
            value = {
                "A x [exec rm]@line 2, column 5",
                "A x $HOME@line 2, column 5",
                "A {*}x@{*}",
                "A x {open@never closed",
                "A {B x \"$y\"}@line 2, column 9",
                "# note|A@dropComments()",
                "A {|# note|}@comment at line 3",
                "INSTALLER -name a|INSTALLER -name {a}@line 2 and line 3"
            })
    void whatIsNotPlainDataIsRefusedWithItsPlace(String text, String cause) throws IOException {
        Path file = Files.writeString(directory.resolve("a.tdl"), "FIRST\n" + text.replace('|', '\n'));
        assertThatThrownBy(() -> Store.open(file))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(cause);
        assertThat(Disk.list(directory)).containsExactly(file);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "{'a':null}", "{'a':[1]}", "{'$body':[{'a':1}]}", "{'$args':[]}"})
    void whatTdlCannotHoldIsRefusedWhenItIsWritten(String value) {
        try (Store store = Store.open(directory.resolve("a.tdl"))) {
            assertThatThrownBy(() -> store.collection("A", byte[].class).put("k", Stores.json(value)))
                    .hasMessageContaining("TDL cannot hold");
            assertThat(store.snapshot().seq()).isEqualTo(1);
        }
    }

    private static List<JsonNode> values(Store store, String collection) {
        return store.collection(collection, JsonNode.class).stream()
                .map(Versioned::value)
                .toList();
    }
}
