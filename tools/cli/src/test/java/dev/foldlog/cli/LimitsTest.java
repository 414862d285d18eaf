package dev.foldlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each limit is met in a real process with a small heap. */
class LimitsTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '`', textBlock = """
        foldlog put db.json "$(head -c 4097 /dev/zero | tr '\\0' k)" 1                          @ limit of 4 KiB
        (printf '"'; head -c 17000000 /dev/zero | tr '\\0' x; printf '"') | foldlog put db.json k - @ limit of 16 MiB
        yes | foldlog put db.json k -                                                           @ limit of 16 MiB
        head -c 1000000 /dev/zero | tr '\\0' '[' | foldlog put db.json k -                      @ limit of 500 levels
        truncate -s 3G db.json; foldlog init db.json                                            @ limit of 2 GiB
        truncate -s 1G db.json; foldlog init db.json                                            @ too large for this JVM's heap
        """)
    void inputPastALimitIsRefusedAndCreatesNothing(String script, String cause) throws Exception {
        Checkout.shell(directory, "export FOLDLOG_JAVA_OPTS=-Xmx128m\n" + script)
                .failed(2, cause);
        assertThat(directory.resolve("db.json.foldlog")).doesNotExist();
    }

    @Test
    void aLineWithNoEndIsRefusedWhileItStillComes() throws Exception {
        Run run = Checkout.shell(directory, """
            export FOLDLOG_JAVA_OPTS=-Xmx128m
            (head -c 600000000 /dev/zero; cp replies early; echo; echo '{"op":"put","key":"k","value":1}') | foldlog pipe db.json >replies
            """);
        run.failed(2, "line 1", "longer than the limit");
        assertThat(Files.readString(directory.resolve("early"))).contains("\"invalid\"");
        assertThat(Files.readString(directory.resolve("db.json"))).contains("\"k\": 1");
    }

    @Test
    void theLargestRecordFitsTheSmallHeap() throws Exception {
        assertThat(Checkout.shell(directory, """
            export FOLDLOG_JAVA_OPTS=-Xmx128m
            (printf '"'; head -c 16777214 /dev/zero | tr '\\0' x; printf '"') | foldlog put db.json k -
            foldlog get db.json k | wc -c
            """)).isEqualTo(new Run(0, "16777217\n", ""));
    }
}
