package dev.foldlog.internal.log.disk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(OS.LINUX)
class MachineTest {
    @ParameterizedTest
    @CsvSource({">>,true", "<>,true", "<,false"})
    void aWriterIsFoundByItsInodeForAsLongAsItLives(String redirection, boolean writes, @TempDir Path directory)
            throws IOException {
        Programs.require("sh");
        Path file = Files.createFile(directory.resolve("db.json"));
        Path moved = directory.resolve("kept.json");
        Process process = new ProcessBuilder(
                        "sh", "-c", "exec 3" + redirection + "\"$0\"; echo; read line", file.toString())
                .start();
        try {
            assertThat(process.getInputStream().read()).isEqualTo('\n');
            Files.move(file, moved);
            assertThat(Machine.isOpenForWriting(file)).isFalse();
            assertThat(Machine.isOpenForWriting(Files.createFile(file))).isFalse();
            assertThat(Machine.isOpenForWriting(moved)).isEqualTo(writes);
        } finally {
            process.destroyForcibly().onExit().join();
        }
        assertThat(Machine.isOpenForWriting(moved)).isFalse();
    }
}
