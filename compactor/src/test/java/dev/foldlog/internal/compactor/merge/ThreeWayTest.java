package dev.foldlog.internal.compactor.merge;

import static dev.foldlog.internal.compactor.merge.Values.changed;
import static dev.foldlog.internal.compactor.merge.Values.overlay;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.jspecify.annotations.Nullable;

class ThreeWayTest {
    @Provide
    Arbitrary<Map<String, String>> records() {
        return Values.records();
    }

    @Property(tries = 200, seed = "1")
    void anUnchangedSideYieldsTheOther(
            @ForAll("records") Map<String, String> base, @ForAll("records") Map<String, String> other) {
        List<Pointer> clashes = new ArrayList<>();

        assertThat(inner(ThreeWay.currentWins(nested(base), nested(base), nested(other), clashes::add)))
                .isEqualTo(other);
        assertThat(inner(ThreeWay.currentWins(nested(base), nested(other), nested(base), clashes::add)))
                .isEqualTo(other);
        assertThat(inner(ThreeWay.editWins(nested(base), nested(base), nested(other))))
                .isEqualTo(other);
        assertThat(clashes).isEmpty();
    }

    @Property(tries = 300, seed = "2")
    void changesToDifferentFieldsSurviveAndEveryClashIsReported(
            @ForAll("records") Map<String, String> base,
            @ForAll("records") Map<String, String> edited,
            @ForAll("records") Map<String, String> current) {
        List<String> clashes = new ArrayList<>();
        byte[] merged =
                ThreeWay.currentWins(nested(base), nested(edited), nested(current), path -> clashes.add(path.text()));

        assertThat(inner(merged)).isEqualTo(overlay(edited, current, changed(base, current)));
        assertThat(clashes)
                .containsExactlyInAnyOrderElementsOf(changed(base, edited).stream()
                        .filter(changed(base, current)::contains)
                        .map(name -> "/inner/" + name)
                        .toList());
    }

    @Property(tries = 300, seed = "3")
    void aWinningEditSetsJustTheFieldsThatItChanged(
            @ForAll("records") Map<String, String> base,
            @ForAll("records") Map<String, String> edited,
            @ForAll("records") Map<String, String> current) {
        assertThat(inner(ThreeWay.editWins(nested(base), nested(edited), nested(current))))
                .isEqualTo(overlay(current, edited, changed(base, edited)));
    }

    @Property(tries = 100, seed = "4")
    void twoRecordsAddedUnderOneKeyAreNeverBlended(
            @ForAll("records") Map<String, String> edited, @ForAll("records") Map<String, String> current) {
        List<Pointer> clashes = new ArrayList<>();

        assertThat(inner(ThreeWay.currentWins(null, nested(edited), nested(current), clashes::add)))
                .isEqualTo(current);
        assertThat(clashes).singleElement().matches(Pointer::isRoot);
    }

    private static byte[] nested(Map<String, String> fields) {
        return Json.object().with("inner", Values.json(fields)).toBytes();
    }

    private static Map<String, String> inner(byte @Nullable [] merged) {
        return Values.fields(Json.of(requireNonNull(merged)).require("inner"));
    }
}
