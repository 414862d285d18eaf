package dev.foldlog.error;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.foldlog.internal.base.advice.Advice;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ErrorsTest {
    @Test
    void adviceNamesMethodsInJavaAndFlagsOnTheCommandLine() {
        for (Advice advice : Advice.values()) {
            FoldlogException error = new InvalidInputException("it failed; " + advice);
            assertThat(error.getMessage()).doesNotContain("--", "foldlog");
            assertThat(error.commandLineMessage())
                    .containsPattern("^it failed; .*(--|-c|`foldlog )")
                    .doesNotContain("Store", "Maintenance");
        }
    }

    @Test
    void eachErrorKeepsItsMessageAndHasTheCodesThatTheDocsList() {
        assertThat(List.<FoldlogException>of(
                        new StoreIoException("a"),
                        new InvalidInputException("b"),
                        new NotFoundException("c"),
                        new ConflictException("d"),
                        new LockTimeoutException("e"),
                        new DamagedException("f")))
                .extracting(FoldlogException::getMessage, FoldlogException::code, FoldlogException::exitCode)
                .containsExactly(
                        tuple("a", "io", 1),
                        tuple("b", "invalid", 2),
                        tuple("c", "not_found", 3),
                        tuple("d", "conflict", 4),
                        tuple("e", "locked", 5),
                        tuple("f", "damaged", 6));
    }

    @Test
    void anErrorKeepsItsCauseAndPutsARefusalOfTheSystemIntoWords() {
        IOException cause = new AccessDeniedException("db.json");
        assertThat(new InvalidInputException("bad", cause))
                .hasMessage("bad")
                .cause()
                .isSameAs(cause);
        assertThat(new StoreIoException("read it", cause))
                .hasMessage("cannot read it: permission denied on db.json")
                .cause()
                .isSameAs(cause);
    }

    @Test
    void onlyAnUnconfirmedWriteHasAnUnknownOutcome() {
        IOException cause = new IOException("EIO");
        StoreIoException unconfirmed = StoreIoException.unconfirmed("cannot sync", cause);
        assertThat(unconfirmed)
                .hasMessageContainingAll("cannot sync", "may or may not be stored")
                .cause()
                .isSameAs(cause);
        assertThat(unconfirmed.outcomeUnknown()).isTrue();
        assertThat(new StoreIoException("sync", cause).outcomeUnknown()).isFalse();
    }
}
