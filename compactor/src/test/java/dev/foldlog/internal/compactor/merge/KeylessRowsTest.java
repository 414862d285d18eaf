package dev.foldlog.internal.compactor.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.format.json.Json;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class KeylessRowsTest {
    private static final int RECORDS = 12;

    /** Each number is a row. Those below {@link #RECORDS} are records that the file showed, and the others are new. */
    @Provide
    Arbitrary<List<Integer>> rows() {
        return Arbitraries.integers()
                .between(0, RECORDS + 5)
                .list()
                .uniqueElements()
                .ofMaxSize(RECORDS);
    }

    @Property(tries = 200, seed = "1")
    void aRowThatKeepsItsTextKeepsItsRecordThroughAnyEditsAndMoves(
            @ForAll("rows") List<Integer> rows, @ForAll int edited) {
        KeylessRows.Pairing pairing = pair(rows, edited, false);

        assertThat(pairing.records())
                .containsExactly(
                        rows.stream().mapToInt(row -> row < RECORDS ? row : -1).toArray());
    }

    @Property(tries = 200, seed = "2")
    void aNewRowTakesOnlyADeletedRecordAndIsThenMarkedAsUnlike(@ForAll("rows") List<Integer> rows, @ForAll int edited) {
        KeylessRows.Pairing pairing = pair(rows, edited, true);

        assertThat(Arrays.stream(pairing.records()).filter(record -> record >= 0))
                .doesNotHaveDuplicates();
        for (int i = 0; i < rows.size(); i++) {
            int record = pairing.records()[i];
            if (rows.get(i) < RECORDS) {
                assertThat(record).isEqualTo(rows.get(i));
            }
            if (record >= 0) {
                assertThat(pairing.unlike().get(i)).isEqualTo(rows.get(i) >= RECORDS);
            }
        }
    }

    /** Each bit of {@code edited} says whether one row has had its counter changed. */
    private static KeylessRows.Pairing pair(List<Integer> rows, int edited, boolean hadSeen) {
        return KeylessRows.pair(
                RECORDS, record -> row(record, 0), rows.size(), i -> row(rows.get(i), edited >> i & 1), any -> hadSeen);
    }

    private static byte[] row(int number, int counter) {
        return Json.object().with("text", "task " + number).with("n", counter).toBytes();
    }
}
