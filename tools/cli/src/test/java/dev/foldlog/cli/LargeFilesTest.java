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
