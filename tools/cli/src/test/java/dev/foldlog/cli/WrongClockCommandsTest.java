package dev.foldlog.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.Store;
import dev.foldlog.StoreOptions;
import dev.foldlog.internal.format.json.Json;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that take a time, where a wrong clock has dated some writes. */
class WrongClockCommandsTest {
    @TempDir
    Path directory;

    @Test
    void aRangeAndAPruneByAgeAreNotMisledByOutliers() {
        Path file = directory.resolve("db.json");
        for (int day : new int[] {-90, 365, -80, -50, -40, -20, -400, -10}) {
            Clock clock = Clock.offset(Clock.systemUTC(), Duration.ofDays(day));
            try (Store store = Store.open(file, StoreOptions.defaults().clock(clock))) {
                store.collection("", Integer.class).put("day", day);
            }
        }
        assertThat(days(file, "--from", "60d", "--to", "30d")).containsExactly(-50, -40);
        Run.ok("prune", file, "--before", "45d", "--yes");
        assertThat(days(file)).containsExactly(-40, -20, -400, -10);
    }

    private static List<Integer> days(Path file, String... range) {
        Object[] command = Stream.concat(Stream.of("log", file.toString(), "--key", "day"), Stream.of(range))
                .toArray();
        return Run.ok(command)
                .lines()
                .map(line ->
                        (int) Json.of(line.getBytes(UTF_8)).require("value").longValue())
                .toList();
    }
}
