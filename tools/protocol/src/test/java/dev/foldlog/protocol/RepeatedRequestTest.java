package dev.foldlog.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdInputStream;
import dev.foldlog.Store;
import dev.foldlog.StoreOptions;
import dev.foldlog.WriteOptions;
import dev.foldlog.internal.format.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Request ids, where the protocol meets the Java API. */
class RepeatedRequestTest {
    @TempDir
    Path directory;

    @Test
    void aRepeatIsKnownThroughAnotherInterfaceHoweverItsJsonIsSpelled() throws IOException {
        try (Store store = Store.open(file(), StoreOptions.defaults())) {
            long seq = store.collection("c", byte[].class).with(id("r")).put("k", json("{ 'a': 1.0, 'b': 'x' }"));
            assertThat(ask(store, "{'op':'put','id':'r','collection':'/c','key':'k','value':{'b':'\\u0078','a':1}}"))
                    .isEqualTo("{\"ok\":true,\"seq\":" + seq + "}\n");
            assertThat(ask(store, "{'op':'put','id':'r','collection':'/c','key':'k','value':{'b':'x','a':'1'}}"))
                    .contains("\"invalid\"", "different request");
        }
    }

    @Test
    void aRepeatWhoseReplyWasErasedWritesNothingAndSaysSo() throws IOException {
        try (Store store = Store.open(file(), StoreOptions.defaults())) {
            String enqueue = "{'op':'enqueue','id':'r','collection':'q','key':'secret','value':1}";
            ask(store, enqueue);
            store.collection("q", Integer.class).with(id("put")).put("secret", 2);
            store.erase("q", "secret");
            assertThat(Json.of(ask(store, enqueue).strip().getBytes(UTF_8))
                            .require("message")
                            .text())
                    .contains("erased");
            store.collection("q", Integer.class).with(id("put")).put("secret", 2);
            assertThat(store.collection("q", Integer.class).size()).isZero();
            store.close();
            assertThat(filesHolding("\"asked\""))
                    .as("digests, which would confirm a guess")
                    .isEmpty();
        }
    }

    private List<Path> filesHolding(String text) throws IOException {
        List<Path> holding = new ArrayList<>();
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path each : files.filter(Files::isRegularFile).toList()) {
                try (InputStream raw = Files.newInputStream(each);
                        InputStream in = each.toString().endsWith(".zst") ? new ZstdInputStream(raw) : raw) {
                    if (new String(in.readAllBytes(), ISO_8859_1).contains(text)) {
                        holding.add(each);
                    }
                }
            }
        }
        return holding;
    }

    private Path file() {
        return directory.resolve("db.json");
    }

    private static WriteOptions id(String id) {
        return WriteOptions.none().requestId(id);
    }

    private static byte[] json(String text) {
        return text.replace('\'', '"').getBytes(UTF_8);
    }

    private static String ask(Store store, String request) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Pipe.serveAll(new Conversation(store, false, "", () -> false), json(request), out);
        return out.toString(UTF_8);
    }
}
