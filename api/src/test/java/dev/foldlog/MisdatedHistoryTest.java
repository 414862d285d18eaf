package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.maintenance.Archives;
import dev.foldlog.internal.projector.history.History;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Finding a point by time where a wrong clock has dated some writes. */
class MisdatedHistoryTest {
    @SuppressWarnings("TimeInStaticInitializer") // Any instant near the real time will do.
    private static final Instant NOW = Instant.now().truncatedTo(ChronoUnit.SECONDS);

    @TempDir
    Path directory;

    private Path file() {
        return directory.resolve("db.json");
    }

    private static Instant day(int day) {
        return NOW.plus(Duration.ofDays(day));
    }

    private long write(Instant time, String value) {
        try (Store store = Store.open(file(), Stores.QUIET.clock(Clock.fixed(time, ZoneOffset.UTC)))) {
            return store.collection("", String.class).put("k", value);
        }
    }

    /** Writes once on each day, counted from today, and returns the seqs by day. */
    private Map<Integer, Long> writeOn(int valueBytes, int... days) {
        Map<Integer, Long> seqs = new HashMap<>();
        for (int day : days) {
            seqs.put(day, write(day(day), day + "x".repeat(valueBytes)));
        }
        return seqs;
    }

    private LogReader log() {
        return new LogReader(Stores.directory(file()), Stores.QUIET.settings().log(), () -> 0);
    }

    @Test
    void aWriteIsDatedByItsOwnClockUnlessThatIsOnlyASecondBehind() {
        long ahead = write(day(365), "ahead");
        long right = write(NOW, "right");
        long skewed = write(NOW.minusSeconds(1), "skewed");
        assertThat(Stream.of(ahead, right, skewed)
                        .map(new History(log())::timeOf)
                        .map(Instant::ofEpochMilli))
                .containsExactly(day(365), NOW, NOW);
        Stores.verify(file());
    }

    /** With the larger size, each block of the archive holds two writes. */
    @ParameterizedTest
    @ValueSource(ints = {1, 150_000})
    void pointsAreFoundPastOutliersInSegmentsAndArchives(int valueBytes) throws IOException {
        Map<Integer, Long> seqs = writeOn(valueBytes, -90, -80, 365, -70, -60, -50, -40, -75, -30, -20);
        for (int round = 0; round < 2; round++) {
            History history = new History(log());
            assertThat(history.seqAt(day(-91).toEpochMilli())).isZero();
            Map.of(-85, -90, -76, -80, -72, -80, -25, -30, 0, -20, 400, -20)
                    .forEach((at, found) -> assertThat(history.seqAt(day(at).toEpochMilli()))
                            .as("day %d", at)
                            .isEqualTo(seqs.get(found)));
            assertThat(history.lastSeqUntil(day(-72))).isEqualTo(seqs.get(-75));
            assertThat(history.firstSeqSince(day(-85))).isEqualTo(seqs.get(-80));
            assertThat(history.firstSeqSince(day(-65))).isEqualTo(seqs.get(365));
            new Archives(log()).archiveAll();
            Stores.verify(file());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 150_000})
    void writesDatedBackAreNotTakenForThePastHoweverManyTheyAre(int valueBytes) throws IOException {
        Map<Integer, Long> seqs = writeOn(valueBytes, -9, -8, -373, -6, -371, -370, -369, -368, -2);
        assertFound(seqs, Map.of(-7, -8, -5, -6, -1, -2));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 150_000})
    void aWriteDatedAheadHidesNoRunOfLaterOnesOnceItsDateHasCome(int valueBytes) throws IOException {
        Map<Integer, Long> seqs = writeOn(valueBytes, -400, -35, -390, -380, -370, -10);
        assertFound(seqs, Map.of(-395, -400, -375, -380, -100, -370, -5, -10));
    }

    /** Checks which day's write is found for each day, before and after archiving. */
    private void assertFound(Map<Integer, Long> seqs, Map<Integer, Integer> foundByDay) throws IOException {
        for (int round = 0; round < 2; round++) {
            History history = new History(log());
            foundByDay.forEach((at, found) -> assertThat(history.seqAt(day(at).toEpochMilli()))
                    .as("day %d", at)
                    .isEqualTo(seqs.get(found)));
            new Archives(log()).archiveAll();
        }
    }

    @Test
    void aPruneByAgePassesAnOldWriteDatedAheadAndKeepsANewOneDatedBack() {
        Map<Integer, Long> seqs = writeOn(1, -90, 365, -80, -400, -5, -401, -4);
        History history = new History(log());
        assertThat(history.firstSeqToKeep(day(-30))).isEqualTo(seqs.get(-400));
        assertThat(history.firstSeqToKeep(day(-85))).isEqualTo(seqs.get(365));
        assertThat(history.firstSeqToKeep(day(-95))).isEqualTo(1);
        assertThat(history.firstSeqToKeep(day(0))).isEqualTo(seqs.get(-4) + 1);
    }
}
