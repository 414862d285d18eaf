package dev.foldlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.testing.ChildJvm;
import dev.foldlog.testing.Corpus;
import dev.foldlog.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the {@code console} blocks of each page as one shell session, and each {@code java} block as a program. */
class DocsTest {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(console|java)\n(.*?)^```$");

    @TempDir
    Path directory;

    static Stream<Path> pages() throws IOException {
        return Stream.concat(
                Stream.of(Corpus.checkout().resolve("README.md")),
                Disk.list(Corpus.checkout().resolve("docs")).stream()
                        .filter(path -> path.toString().endsWith(".md")));
    }

    @ParameterizedTest
    @MethodSource("pages")
    void whatAPageShowsIsWhatHappensAndItsLinksLeadSomewhere(Path page) throws Exception {
        String text = Files.readString(page);
        Pattern.compile("]\\((?!http)([^)#]+)")
                .matcher(text)
                .results()
                .forEach(link -> assertThat(page.resolveSibling(link.group(1))).exists());
        StringBuilder script = new StringBuilder("exec 2>&1\n");
        StringBuilder expected = new StringBuilder();
        for (MatchResult block : BLOCK.matcher(text).results().toList()) {
            if (block.group(1).equals("java")) {
                try (ChildJvm program = ChildJvm.startUnder(
                        List.of("sh", "-c", "cd \"$0\" && exec \"$@\"", directory.toString()),
                        List.of(),
                        Files.writeString(directory.resolve("Program.java"), block.group(2))
                                .toString())) {
                    program.finish();
                }
            } else {
                block.group(2)
                        .lines()
                        .forEach(line -> (line.startsWith("$ ")
                                        ? script.append(line.substring(2))
                                        : expected.append(line))
                                .append('\n'));
            }
        }
        if (text.contains("$ curl")) {
            Programs.require("curl");
        }
        Run run = Checkout.shell(directory, script.toString());
        assertThat(run.out())
                .matches(Arrays.stream(expected.toString().split("…", -1))
                        .map(Pattern::quote)
                        .collect(Collectors.joining(".*")));
        assertThat(run.exit()).isZero();
    }
}
