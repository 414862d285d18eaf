package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.requests.RequestDays;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestIdTest {
    private static final Instant START = Instant.parse("2027-01-01T23:59:00Z");
    private static final int YEAR = 365 * 24;

    @TempDir
    Path directory;

    private Path file() {
        return directory.resolve("db.json");
    }

    private static WriteOptions id(String id) {
        return WriteOptions.none().requestId(id);
    }

    @Test
    void anIdIsRefusedForEveryRequestButItsOwn() {
        try (Store store = Store.open(file(), Stores.QUIET)) {
            store.queue("jobs", Integer.class).enqueueAll(List.of(1, 2, 3, 4));
            List<String> receipts =
                    store.queue("jobs", Integer.class).claim(4, Duration.ofHours(1), Duration.ZERO).stream()
                            .map(Claimed::receipt)
                            .toList();
            List<Function<WriteOptions, Object>> requests = List.of(
                    id -> store.collection("a", Integer.class).with(id).put("k", 1),
                    id -> store.collection("a", Integer.class).with(id).put("k", 2),
                    id -> store.collection("a", Integer.class).with(id).put("l", 1),
                    id -> store.collection("b", Integer.class).with(id).put("k", 1),
                    id -> store.collection("a", Integer.class).with(id).merge("k", 1),
                    id -> store.collection("a", Integer.class).with(id).increment("k", "", 1),
                    id -> store.collection("a", Integer.class).with(id).increment("k", "", 2),
                    id -> store.collection("a", Integer.class).with(id).update("k", n -> n + 1),
                    id -> store.collection("a", Integer.class).with(id).update("l", n -> n + 1),
                    id -> store.collection("a", Integer.class).with(id).delete("k"),
                    id -> store.collection("a", Integer.class).with(id).delete("l"),
                    id -> store.transact(
                            id, all -> all.collection("a", Long.class).put("t", System.nanoTime())),
                    id -> store.queue("q", Integer.class).with(id).enqueue(1),
                    id -> store.queue("q", Integer.class).with(id).enqueue(2),
                    id -> store.queue("q", Integer.class).with(id).claim(),
                    id -> store.queue("q", Integer.class).with(id).claim(2, Duration.ofHours(1), Duration.ofMillis(1)),
                    id -> store.queue("q", Integer.class).with(id).redrive(),
                    id -> done(() -> store.queue("q", Integer.class).with(id).setAttempts(2)),
                    id -> done(() ->
                            store.queue("jobs", Integer.class).with(id).extend(receipts.get(0), Duration.ofHours(2))),
                    id -> done(() -> store.queue("jobs", Integer.class).with(id).ack(receipts.get(0))),
                    id -> done(() -> store.queue("jobs", Integer.class).with(id).ack(receipts.get(1))),
                    id -> done(() -> store.queue("jobs", Integer.class).with(id).ackAndKeep(receipts.get(2), Map.of())),
                    id -> done(() ->
                            store.queue("jobs", Integer.class).with(id).nack(receipts.get(3), Duration.ZERO, "")));
            for (Function<WriteOptions, Object> request : requests) {
                String name = "request-" + requests.indexOf(request);
                Object first = request.apply(id(name));
                String anchor = store.anchor();
                for (Function<WriteOptions, Object> other : requests) {
                    if (other.equals(request)) {
                        assertThat(other.apply(id(name))).isEqualTo(first);
                    } else {
                        assertThatThrownBy(() -> other.apply(id(name)))
                                .isInstanceOf(InvalidInputException.class)
                                .hasMessageContaining(name);
                    }
                }
                assertThat(store.anchor()).isEqualTo(anchor);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {YEAR, 4 * 24, -4 * 24, -YEAR})
    void idsFromBeforeAndDuringAJumpOfTheClockHoldAfterIt(int jumpHours) {
        assertThat(count(0, "before")).isEqualTo(1);
        assertThat(count(1, "after midnight")).isEqualTo(2);
        assertThat(count(jumpHours, "during")).isEqualTo(3);
        assertThat(count(2, "between")).isEqualTo(4);
        assertThat(count(2 * jumpHours, "during another")).isEqualTo(5);
        assertThat(List.of(
                        count(23, "before"),
                        count(23, "after midnight"),
                        count(23, "during"),
                        count(23, "during another")))
                .containsExactly(1, 2, 3, 5);
    }

    @Test
    void aRepeatUnderAClockAYearAheadWritesNothing() {
        assertThat(List.of(count(0, "once"), count(YEAR, "other"), count(YEAR, "once")))
                .containsExactly(1, 2, 1);
    }

    @Test
    void oldIdsExpireAndLeaveTheCheckpointsEvenIfTheyWereWrittenAYearAhead() {
        count(0, "before");
        count(YEAR, "during");
        for (int day = 1; day <= 6; day++) {
            count(day * 24, "day " + day);
        }
        assertThat(List.of(count(6 * 24, "before"), count(6 * 24, "during"), count(6 * 24, "day 5")))
                .containsExactly(9, 10, 7);
        try (Store store = Store.openReadOnly(file())) {
            assertThat(Stream.of("$requests/n1", "$requests/n2", "$requests/n8", "$requests/n7", "$requests/20820")
                            .filter(RequestDays.dropped(store.current().scan(Hidden.REPLY_DAYS.collection(), 0))))
                    .containsExactly("$requests/n1", "$requests/n2", "$requests/20820");
        }
    }

    /** Adds 1 under an id at some hours from the start, then checkpoints, prunes and verifies under the same clock. */
    private int count(int hours, String id) {
        try (Store store = Store.open(
                file(), Stores.QUIET.clock(Clock.fixed(START.plus(Duration.ofHours(hours)), ZoneOffset.UTC)))) {
            int sum = store.collection("", Integer.class)
                    .with(id(id))
                    .increment("n", "", 1)
                    .intValue();
            store.prune(store.compact(), false);
            store.compact();
            store.verify();
            return sum;
        }
    }

    private static Object done(Runnable request) {
        request.run();
        return true;
    }
}
