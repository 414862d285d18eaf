package dev.foldlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.api.typed.JacksonVersions;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WithoutJacksonTest {
    /**
     * Hiding an annotation is what an older jackson-annotations does. Jackson misses one as it loads, and one later.
     */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "tools.jackson.",
                "com.fasterxml.jackson.annotation.JsonSerializeAs",
                "com.fasterxml.jackson.annotation.JsonApplyView"
            })
    @SuppressWarnings("unchecked")
    void rawJsonAndCodecsWorkAndEachUseOfAClassSaysWhatToAdd(String hidden, @TempDir Path directory) throws Exception {
        List<URL> classPath = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            classPath.add(Path.of(entry).toUri().toURL());
        }
        // It stays open, since Chronicle's threads may load classes for as long as the JVM runs.
        ClassLoader loader = new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (name.startsWith(hidden)) {
                    throw new ClassNotFoundException(name);
                }
                return super.findClass(name);
            }
        };
        Function<Path, List<String>> program = (Function<Path, List<String>>)
                loader.loadClass(Program.class.getName()).getConstructor().newInstance();
        List<String> said = program.apply(directory.resolve("db.json"));
        assertThat(said).hasSize(3).startsWith("{\"n\":2,\"x\":true}");
        assertThat(said.subList(1, 3))
                .allSatisfy(error -> assertThat(error)
                        .contains(
                                "<artifactId>jackson-annotations</artifactId><version>" + JacksonVersions.ANNOTATIONS));
    }

    @Test
    void theVersionThatIsAdvisedIsTheOneThatJacksonBrings() {
        assertThat(JsonProperty.class.getPackage().getImplementationVersion()).isEqualTo(JacksonVersions.ANNOTATIONS);
    }

    public static final class Program implements Function<Path, List<String>>, Codec<Program.Count> {
        public record Count(int n) {}

        @Override
        public byte[] encode(Count count) {
            return ("{\"n\":" + count.n + "}").getBytes(UTF_8);
        }

        @Override
        public Count decode(byte[] json) {
            return new Count(Integer.parseInt(new String(json, UTF_8).replaceAll("\\D", "")));
        }

        @Override
        public List<String> apply(Path file) {
            List<String> said = new ArrayList<>();
            try (Store store = Store.open(file, StoreOptions.defaults().noSync())) {
                Records<byte[]> raw = store.collection("c", byte[].class);
                raw.merge("k", "{\"n\":1,\"x\":true}".getBytes(UTF_8));
                store.collection("c", this).update("k", count -> new Count(count.n + 1));
                said.add(new String(raw.get("k").orElseThrow(), UTF_8));
                for (int attempt = 0; attempt < 2; attempt++) {
                    try {
                        store.collection("c", Count.class).put("k", new Count(0));
                    } catch (InvalidInputException e) {
                        said.add(e.getMessage());
                    }
                }
            }
            return said;
        }
    }
}
