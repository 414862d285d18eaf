package dev.foldlog.internal.compactor.redact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.format.json.Json;
import java.util.List;
import org.junit.jupiter.api.Test;

class RowDigestTest {
    @Test
    void memberOrderEscapesAndTheFormOfNumbersDoNotMatter() {
        assertThat(RowDigest.of(json("{'a':1.50,'b':['\\u0041',100]}")))
                .isEqualTo(RowDigest.of(json("{'b':['A',1e2],'a':1.5}")));
    }

    @Test
    void differentValuesHaveDifferentDigests() {
        assertThat(List.of("1", "'1'", "[1]", "[1,2]", "[2,1]", "[12]", "[[1],2]", "{'a':1}", "{'b':1}", "{}", "[]"))
                .map(text -> RowDigest.of(json(text)))
                .doesNotHaveDuplicates();
    }

    @Test
    void contentLeavesTheKeyOut() {
        assertThat(RowDigest.ofContent(json("{'id':'a','name':'Ann'}"), "id"))
                .isEqualTo(RowDigest.of(json("{'name':'Ann'}")));
    }

    @Test
    void contentWithoutTextIdentifiesNoRecord() {
        assertThat(RowDigest.ofContent(json("{'id':'a','n':7,'done':true,'tags':['']}"), "id"))
                .isNull();
    }

    private static Json json(String text) {
        return Json.of(text.replace('\'', '"').getBytes(UTF_8));
    }
}
