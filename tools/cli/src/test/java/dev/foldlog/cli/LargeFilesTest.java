package dev.foldlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.testing.Soak;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("soak")
class LargeFilesTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"json", "tdl"})
    void aLargeFileIsAdoptedPublishedAndMergedInAModestHeap(String format) throws Exception {
        for (int megabytes : Soak.isOn() ? List.of(10, 100) : List.of(3)) {
            Path file = write(directory.resolve(megabytes + "." + format), megabytes);
            String text = Files.readString(file);
            double adopting = seconds("foldlog init " + file + " 2>/dev/null");
            double publishing = seconds("foldlog delete " + file + " -c INSTALLER n0");
            assertThat(Files.readString(file).endsWith(text.substring(1000))).isTrue();
            double merging = seconds("sed -i 's/user7@/edited@/' " + file + "; foldlog compact " + file
                    + " 2>/dev/null; foldlog get " + file + " -c INSTALLER n7 | grep -q edited");
            System.out.printf(
                    Locale.ROOT,
                    "%d MB of %s: adopt %.1f s, publish %.1f s, merge an edit %.1f s%n",
                    megabytes,
                    format,
                    adopting,
                    publishing,
                    merging);
        }
    }

    /** The second edit changes every record, and the keyless array is aligned from its first row to its last. */
    @ParameterizedTest
    @ValueSource(strings = {"id", "name"})
    void anEditIsTakenInWithinTheHeapThatAdoptionNeeded(String keyField) throws Exception {
        Path file = write(directory.resolve("db.json"), Soak.rounds(9, 90));
        String heap = "export FOLDLOG_JAVA_OPTS=-Xmx" + Soak.rounds(40, 256) + "m; ";
        seconds(heap + "sed -i 's/\"id\"/\"" + keyField + "\"/' db.json; foldlog init db.json 2>/dev/null");
        for (String edit : List.of("s/user7@/edited@/; s/\"last\"/\"end\"/", "s/example.org/example.net/")) {
            seconds(
                    heap + "sed -i '" + edit
                            + "' db.json; foldlog compact db.json 2>/dev/null; foldlog export db.json --at $(foldlog anchor db.json | cut -d: -f1) | cmp - db.json");
        }
        assertThat(Files.readString(file)).contains("edited@example.net").doesNotContain("example.org");
    }

    private double seconds(String script) throws Exception {
        Checkout.build();
        long start = System.nanoTime();
        Run run = Checkout.shell(directory, "export FOLDLOG_JAVA_OPTS=-Xmx512m\n" + script);
        assertThat(run.exit()).as(script + run.err()).isZero();
        return (System.nanoTime() - start) / 1e9;
    }

    private static Path write(Path file, int megabytes) throws IOException {
        boolean tdl = file.toString().endsWith("tdl");
        String record = tdl
                ? "INSTALLER -name n# -to user#@example.org {\n    EVENT -id ev# -note {two words}\n}\n"
                : "    {\n      \"id\": \"n#\",\n      \"to\": \"user#@example.org\",\n      \"events\": [#, 2]\n    },\n";
        StringBuilder text = new StringBuilder(tdl ? "" : "{\n  \"INSTALLER\": [\n");
        for (int n = 0; text.length() < megabytes * 1_000_000; n++) {
            text.append(record.replace("#", Integer.toString(n)));
        }
        return Files.writeString(file, text.append(tdl ? "" : "    {\"id\": \"last\"}\n  ]\n}\n"));
    }
}
