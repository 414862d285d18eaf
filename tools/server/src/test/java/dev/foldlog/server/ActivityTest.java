package dev.foldlog.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.Store;
import dev.foldlog.StoreOptions;
import dev.foldlog.internal.format.json.Json;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The chart of when the log grew. */
class ActivityTest {
    @Test
    void misdatedWritesNeitherStretchTheChartNorGoUncounted(@TempDir Path directory) {
        Path file = directory.resolve("db.json");
        Instant now = Instant.now();
        long head = 0;
        for (int day : new int[] {-30, -29, 365, -28, -2, -20, -400, -10}) {
            Clock clock = Clock.fixed(now.plus(Duration.ofDays(day)), ZoneOffset.UTC);
            try (Store store = Store.open(file, StoreOptions.defaults().clock(clock))) {
                head = store.collection("", Integer.class).put("day", day);
            }
        }
        try (Store store = Store.openReadOnly(file)) {
            Json chart = Json.of(JsonBodies.of(new Activity(store.timeline()).describe()));
            assertThat(chart.require("start").longValue())
                    .isEqualTo(now.minus(Duration.ofDays(30)).toEpochMilli());
            assertThat(chart.require("end").longValue())
                    .isEqualTo(now.minus(Duration.ofDays(10)).toEpochMilli());
            List<Long> counts = chart.require("buckets").elements().stream()
                    .map(bucket -> bucket.require("count").longValue())
                    .toList();
            assertThat(counts).allMatch(count -> count >= 0);
            assertThat(counts.stream().mapToLong(Long::longValue).sum()).isEqualTo(head);
        }
    }
}
