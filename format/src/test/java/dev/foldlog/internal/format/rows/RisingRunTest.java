package dev.foldlog.internal.format.rows;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class RisingRunTest {
    @Property(tries = 1000, seed = "1")
    void theRunRisesAndNoLongerOneExists(@ForAll @Size(max = 30) List<@IntRange(min = -2, max = 15) Integer> values) {
        BitSet run =
                RisingRun.longest(values.stream().mapToInt(Integer::intValue).toArray());

        assertThat(run.stream().mapToObj(values::get).toList())
                .isSorted()
                .doesNotHaveDuplicates()
                .allMatch(value -> value >= 0)
                .hasSize(longestByTryingAll(values));
    }

    private static int longestByTryingAll(List<Integer> values) {
        int[] endingAt = new int[values.size()];
        for (int i = 0; i < values.size(); i++) {
            endingAt[i] = values.get(i) < 0 ? 0 : 1;
            for (int before = 0; before < i; before++) {
                if (values.get(before) >= 0 && values.get(before) < values.get(i)) {
                    endingAt[i] = Math.max(endingAt[i], endingAt[before] + 1);
                }
            }
        }
        return Arrays.stream(endingAt).max().orElse(0);
    }
}
