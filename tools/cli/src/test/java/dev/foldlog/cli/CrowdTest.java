package dev.foldlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.testing.ChildJvm;
import dev.foldlog.testing.Soak;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Many one-shot commands at once, on few cores, must not starve the one that holds the lock. */
@Tag("soak")
class CrowdTest {
    @Test
    void noCommandOfACrowdFailsOrIsLost(@TempDir Path directory) throws Exception {
        Path file = Files.writeString(directory.resolve("db.json"), "{\"n\":0}");
        int commands = Soak.rounds(16, 100);
        List<ChildJvm> crowd = Stream.generate(() -> Spawned.start("increment", file, "n", ""))
                .limit(commands)
                .toList();
        try {
            assertThat(crowd.stream().map(command -> Integer.parseInt(command.readLine())))
                    .containsExactlyInAnyOrderElementsOf(
                            IntStream.rangeClosed(1, commands).boxed().toList());
            crowd.forEach(ChildJvm::finish);
        } finally {
            crowd.forEach(ChildJvm::close);
        }
        assertThat(file).content().isEqualTo("{\"n\":" + commands + "}");
    }
}
