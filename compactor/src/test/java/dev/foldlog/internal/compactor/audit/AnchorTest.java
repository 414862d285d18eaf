package dev.foldlog.internal.compactor.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.InvalidInputException;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AnchorTest {
    private static final String HASH = "0123456789abcdef".repeat(4);

    @Test
    void anAnchorIsReadInAnyCaseAndWithSpaceAroundIt() {
        assertThat(Anchor.parse(" 42:" + HASH.toUpperCase(Locale.ROOT) + "\n")).isEqualTo(new Anchor(42, "42:" + HASH));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "42", "0:HASH", "042:HASH", "-1:HASH", "42:HASH0", "42:abc", "9999999999999999999:HASH"})
    void anythingButAPositiveSeqAndAWholeHashIsRefused(String text) {
        assertThatThrownBy(() -> Anchor.parse(text.replace("HASH", HASH)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("is not an anchor");
    }
}
