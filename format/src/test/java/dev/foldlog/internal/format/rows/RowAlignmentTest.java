package dev.foldlog.internal.format.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class RowAlignmentTest {
    enum Fate {
        KEPT,
        EDITED,
        DELETED
    }

    @Property(tries = 1000, seed = "1")
    void noOldRowIsMatchedTwiceAndEqualRowsAreMatchedAsOftenAsTheyCanBe(
            @ForAll @Size(max = 20) List<@IntRange(max = 9) Integer> before,
            @ForAll @Size(max = 20) List<@IntRange(max = 9) Integer> after) {
        int[] matches = align(before, after);

        assertThat(Arrays.stream(matches).filter(old -> old >= 0).boxed().toList())
                .doesNotHaveDuplicates();
        List<Integer> matchedToEqual = IntStream.range(0, after.size())
                .filter(row -> matches[row] >= 0 && before.get(matches[row]).equals(after.get(row)))
                .mapToObj(after::get)
                .toList();
        for (Integer value : after) {
            assertThat(Collections.frequency(matchedToEqual, value))
                    .isEqualTo(Math.min(Collections.frequency(before, value), Collections.frequency(after, value)));
        }
    }

    /** Read backwards, the same history is one of edits and insertions. */
    @Property(tries = 500, seed = "2")
    void anEditedRowIsMatchedToItsOtherVersionAmongDeletedOrInsertedRows(@ForAll @Size(max = 26) List<Fate> fates) {
        List<String> before = new ArrayList<>();
        List<String> after = new ArrayList<>();
        List<Integer> origins = new ArrayList<>();
        for (int row = 0; row < fates.size(); row++) {
            String name = Character.toString('a' + row).repeat(3);
            before.add(name + ":old");
            if (fates.get(row) != Fate.DELETED) {
                after.add(name + (fates.get(row) == Fate.EDITED ? ":new" : ":old"));
                origins.add(row);
            }
        }

        assertThat(align(before, after))
                .isEqualTo(origins.stream().mapToInt(Integer::intValue).toArray());
        assertThat(align(after, before))
                .isEqualTo(
                        IntStream.range(0, before.size()).map(origins::indexOf).toArray());
    }

    private static int[] align(List<?> before, List<?> after) {
        return RowAlignment.align(rows(before), rows(after));
    }

    private static List<byte[]> rows(List<?> values) {
        return values.stream().map(value -> value.toString().getBytes(UTF_8)).toList();
    }
}
