package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.foldlog.error.ConflictException;
import dev.foldlog.internal.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.ShrinkingMode;
import tools.jackson.databind.JsonNode;

/** Leases, delays and attempts on a controlled clock, against a list that is searched in full. */
class QueueModelTest {
    private static final int ATTEMPTS = 3;

    enum Kind {
        ENQUEUE,
        ENQUEUE_DELAYED,
        PUT,
        DELETE,
        CLAIM,
        CLAIM_MANY,
        ACK,
        KEEP,
        NACK,
        EXTEND,
        WAIT,
        REDRIVE,
        COMPACT
    }

    record Step(Kind kind, int pick, int millis) {}

    private static final class Item {
        long due;
        int attempts;
        String receipt = "";
        boolean dead;
        boolean finished;
    }

    private final Map<String, Item> items = new LinkedHashMap<>();
    private final List<Claimed<JsonNode>> receipts = new ArrayList<>();
    private final AtomicLong now = new AtomicLong();

    @Provide
    Arbitrary<List<Step>> steps() {
        return Combinators.combine(
                        Arbitraries.of(Kind.class),
                        Arbitraries.integers().between(0, 24),
                        Arbitraries.integers().between(1, 5000).withDistribution(RandomDistribution.uniform()))
                .as(Step::new)
                .list()
                .ofMinSize(100)
                .ofMaxSize(300);
    }

    @Property(tries = 40, seed = "5", shrinking = ShrinkingMode.OFF)
    void theQueueAgreesWithTheModel(@ForAll("steps") List<Step> steps) throws IOException {
        Path directory = Files.createTempDirectory("foldlog-queue");
        items.clear();
        receipts.clear();
        now.set(1_800_000_000_000L);
        InstantSource time = () -> Instant.ofEpochMilli(now.get());
        try (Store store = Store.open(
                directory.resolve("jobs.json"),
                StoreOptions.defaults().noSync().clock(time.withZone(ZoneOffset.UTC)))) {
            WorkQueue<JsonNode> queue = store.queue("jobs", JsonNode.class);
            queue.setAttempts(ATTEMPTS);
            for (Step step : steps) {
                apply(step, store, queue);
                assertThat(store.collection("jobs", JsonNode.class).stream().map(Versioned::key))
                        .containsExactlyElementsOf(items.keySet());
                assertThat(queue.dead())
                        .extracting(DeadItem::key)
                        .containsExactlyInAnyOrderElementsOf(keys(item -> item.dead));
                assertThat(queue.status().leased())
                        .isEqualTo(keys(item -> !item.receipt.isEmpty() && item.due > now.get())
                                .size());
            }
            store.verify();
        } finally {
            Disk.deleteTree(directory);
        }
    }

    private void apply(Step step, Store store, WorkQueue<JsonNode> queue) {
        String key = "k" + step.pick;
        Duration length = Duration.ofMillis(step.millis);
        switch (step.kind) {
            case ENQUEUE, ENQUEUE_DELAYED -> {
                Duration delay = step.kind == Kind.ENQUEUE ? Duration.ZERO : length;
                queue.enqueue(key, Stores.tree("{}"), delay);
                if (items.putIfAbsent(key, new Item()) == null) {
                    items.get(key).due = now.get() + delay.toMillis();
                }
            }
            case PUT -> {
                store.collection("jobs", JsonNode.class).put(key, Stores.tree("{}"));
                items.putIfAbsent(key, new Item());
            }
            case DELETE -> {
                store.collection("jobs", JsonNode.class).delete(key);
                items.remove(key);
            }
            case CLAIM, CLAIM_MANY -> claim(queue, step.kind == Kind.CLAIM ? 1 : 4, length);
            case WAIT -> now.addAndGet(step.millis / (step.pick % 8 + 1));
            case COMPACT -> store.compact();
            case REDRIVE -> {
                assertThat(queue.redrive()).isEqualTo(keys(item -> item.dead).size());
                items.replaceAll((name, item) -> item.dead ? new Item() : item);
            }
            default -> {
                if (!receipts.isEmpty()) {
                    settle(step, queue, receipts.get(Math.max(0, receipts.size() - 1 - step.pick % 6)), length);
                }
            }
        }
    }

    private void claim(WorkQueue<JsonNode> queue, int most, Duration lease) {
        Predicate<Item> due = item -> !item.dead && !item.finished && item.due <= now.get();
        items.values().stream()
                .filter(due)
                .filter(item -> item.attempts >= ATTEMPTS)
                .forEach(item -> {
                    item.dead = true;
                    item.receipt = "";
                });
        List<Claimed<JsonNode>> claimed = queue.claim(most, lease, Duration.ZERO);
        assertThat(claimed)
                .extracting(Claimed::key)
                .isEqualTo(keys(due).stream().limit(most).toList());
        for (Claimed<JsonNode> each : claimed) {
            Item item = items.get(each.key());
            assertThat(each.attempt()).isEqualTo(++item.attempts);
            item.receipt = each.receipt();
            item.due = now.get() + lease.toMillis();
            receipts.add(each);
        }
    }

    private void settle(Step step, WorkQueue<JsonNode> queue, Claimed<JsonNode> claimed, Duration length) {
        Throwable refusal = catchThrowable(() -> {
            switch (step.kind) {
                case ACK -> queue.ack(claimed.receipt());
                case KEEP -> queue.ackAndKeep(claimed.receipt(), Map.of("done", true));
                case NACK -> queue.nack(claimed.receipt(), length, "failed");
                default -> queue.extend(claimed.receipt(), length);
            }
        });
        Item item = items.get(claimed.key());
        if (item == null || !item.receipt.equals(claimed.receipt())) {
            assertThat(refusal).isInstanceOf(ConflictException.class);
            return;
        }
        assertThat(refusal).isNull();
        item.due = Math.max(step.kind == Kind.EXTEND ? item.due : 0, now.get() + step.millis);
        item.receipt = step.kind == Kind.EXTEND ? item.receipt : "";
        item.finished = step.kind == Kind.KEEP;
        item.dead = step.kind == Kind.NACK && item.attempts >= ATTEMPTS;
        if (step.kind == Kind.ACK) {
            items.remove(claimed.key());
        }
    }

    private List<String> keys(Predicate<Item> filter) {
        return items.keySet().stream()
                .filter(key -> filter.test(items.get(key)))
                .toList();
    }
}
