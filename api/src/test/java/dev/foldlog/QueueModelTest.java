package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.foldlog.error.ConflictException;
import dev.foldlog.internal.log.disk.Disk;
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
        MERGE,
        UPDATE,
        DELETE,
        CLAIM,
        CLAIM_MANY,
        ACK,
        ACK_WITH_PUT,
        KEEP,
        NACK,
        EXTEND,
        WAIT,
        CLAIM_A_YEAR_AHEAD,
        STEP_BACK,
        REDRIVE,
        REKEY,
        COMPACT
    }

    record Step(Kind kind, int pick, int millis) {}

    private static final class Item {
        long filedAt;
        long due;
        int attempts;
        String receipt = "";
        boolean dead;
        boolean finished;
        boolean replaced;

        boolean isDue(long now) {
            return !dead && !finished && due <= Math.max(now, filedAt);
        }

        boolean isSpent(long now) {
            return isDue(now) && attempts >= ATTEMPTS && !replaced;
        }

        void await(long now, long millis) {
            filedAt = now;
            due = now + millis;
        }
    }

    private final Map<String, Item> items = new LinkedHashMap<>();
    private final List<Claimed<JsonNode>> receipts = new ArrayList<>();
    private final AtomicLong now = new AtomicLong();

    /** An item has its name in the field "id", and a longer one in "alias". Either can key the array. */
    private boolean byAlias;

    private int writes;
    private int names;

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
    void theQueueAgreesWithTheModel(@ForAll("steps") List<Step> steps, @ForAll boolean jumps) throws IOException {
        // With more items than lanes, a long wait is filed in stages, and only its last stage starts again after a
        // jump.
        names = jumps ? 12 : 25;
        Path directory = Files.createTempDirectory("foldlog-queue");
        items.clear();
        receipts.clear();
        now.set(1_800_000_000_000L);
        byAlias = false;
        InstantSource time = () -> Instant.ofEpochMilli(now.get());
        StoreOptions options = StoreOptions.defaults().noSync().clock(time.withZone(ZoneOffset.UTC));
        Path file = directory.resolve("jobs.json");
        try (Store store = Store.open(file, options.key("jobs", "id"))) {
            WorkQueue<JsonNode> queue = store.queue("jobs", JsonNode.class);
            queue.setAttempts(ATTEMPTS);
            for (Step step : steps) {
                if (step.kind == Kind.REKEY && step.pick < 8) {
                    byAlias = !byAlias;
                    Store.open(file, options.key("jobs", byAlias ? "alias" : "id"))
                            .close();
                }
                if (jumps || (step.kind != Kind.CLAIM_A_YEAR_AHEAD && step.kind != Kind.STEP_BACK)) {
                    apply(step, store, queue);
                }
                compare(store, queue);
            }
            store.verify();
        } finally {
            Disk.deleteTree(directory);
        }
    }

    private void compare(Store store, WorkQueue<JsonNode> queue) {
        assertThat(store.collection("jobs", JsonNode.class).stream().map(Versioned::key))
                .containsExactlyElementsOf(keys(item -> true));
        List<String> dead = keys(item -> item.dead || item.isSpent(now.get()));
        assertThat(queue.dead()).extracting(DeadItem::key).containsExactlyInAnyOrderElementsOf(dead);
        QueueStatus status = queue.status();
        assertThat(status.dead()).isEqualTo(dead.size());
        assertThat(status.finished()).isEqualTo(keys(item -> item.finished).size());
        assertThat(status.ready())
                .isEqualTo(keys(item -> item.isDue(now.get()) && !item.isSpent(now.get()))
                        .size());
        assertThat(status.leased())
                .isEqualTo(keys(item -> !item.receipt.isEmpty() && !item.isDue(now.get()))
                        .size());
    }

    private String keyOf(String name) {
        return byAlias ? "alias-" + name : name;
    }

    /** Returns a value that no item has had. */
    private JsonNode newValue(String name) {
        return Stores.tree("{'id':'%s','alias':'alias-%s','n':%d}".formatted(name, name, writes++));
    }

    private void apply(Step step, Store store, WorkQueue<JsonNode> queue) {
        String name = "k" + step.pick % names;
        String key = keyOf(name);
        Duration length = Duration.ofMillis(step.millis);
        Records<JsonNode> records = store.collection("jobs", JsonNode.class);
        switch (step.kind) {
            case ENQUEUE, ENQUEUE_DELAYED -> {
                Duration delay = step.kind == Kind.ENQUEUE ? Duration.ZERO : length;
                queue.enqueue(key, newValue(name), delay);
                if (items.putIfAbsent(name, new Item()) == null) {
                    items.get(name).await(now.get(), delay.toMillis());
                }
            }
            case PUT -> {
                records.put(key, newValue(name));
                items.computeIfAbsent(name, absent -> new Item()).replaced = true;
            }
            case MERGE, UPDATE -> {
                if (items.containsKey(name) && step.kind == Kind.MERGE) {
                    records.merge(key, Map.of("note", writes++));
                } else if (items.containsKey(name)) {
                    records.update(key, old -> newValue(name));
                }
            }
            case DELETE -> {
                records.delete(key);
                items.remove(name);
            }
            case CLAIM_A_YEAR_AHEAD -> {
                long right = now.getAndAdd(Duration.ofDays(365).toMillis());
                claim(queue, 1, length);
                now.set(right);
                claim(queue, 1, length);
            }
            case STEP_BACK -> {
                now.addAndGet(-Duration.ofDays(1).toMillis());
                compare(store, queue);
                claim(queue, 1, length);
            }
            case REKEY -> {}
            case CLAIM, CLAIM_MANY -> claim(queue, step.kind == Kind.CLAIM ? 1 : 4, length);
            case WAIT -> now.addAndGet(step.millis / (step.pick % 8 + 1));
            case COMPACT -> store.compact();
            case REDRIVE -> {
                Predicate<Item> dead = item -> item.dead || item.isSpent(now.get());
                assertThat(queue.redrive()).isEqualTo(keys(dead).size());
                items.replaceAll((each, item) -> dead.test(item) ? new Item() : item);
            }
            default -> {
                if (!receipts.isEmpty()) {
                    settle(step, store, queue, receipts.get(Math.max(0, receipts.size() - 1 - step.pick % 6)), length);
                }
            }
        }
    }

    private void claim(WorkQueue<JsonNode> queue, int most, Duration lease) {
        items.values().stream()
                .filter(item -> item.filedAt > now.get())
                .forEach(item -> item.await(now.get(), item.due - item.filedAt));
        Predicate<Item> due = item -> item.isDue(now.get());
        items.values().stream().filter(item -> item.isSpent(now.get())).forEach(item -> {
            item.dead = true;
            item.receipt = "";
        });
        List<Claimed<JsonNode>> claimed = queue.claim(most, lease, Duration.ZERO);
        assertThat(claimed)
                .extracting(Claimed::key)
                .isEqualTo(keys(due).stream().limit(most).toList());
        for (Claimed<JsonNode> each : claimed) {
            String name = each.value().get("id").asString();
            Item item = items.get(name);
            item.attempts = item.replaced ? 1 : item.attempts + 1;
            assertThat(each.attempt()).isEqualTo(item.attempts);
            item.replaced = false;
            item.receipt = each.receipt();
            item.await(now.get(), lease.toMillis());
            receipts.add(each);
        }
    }

    private void settle(Step step, Store store, WorkQueue<JsonNode> queue, Claimed<JsonNode> claimed, Duration length) {
        String name = claimed.value().get("id").asString();
        Throwable refusal = catchThrowable(() -> {
            switch (step.kind) {
                case ACK -> queue.ack(claimed.receipt());
                case ACK_WITH_PUT ->
                    store.transact(transaction -> {
                        transaction.collection("jobs", JsonNode.class).put(keyOf(name), newValue(name));
                        transaction.ack(claimed.receipt());
                    });
                case KEEP -> queue.ackAndKeep(claimed.receipt(), Map.of("done", true));
                case NACK -> queue.nack(claimed.receipt(), length, "failed");
                default -> queue.extend(claimed.receipt(), length);
            }
        });
        Item item = items.get(name);
        if (item == null || !item.receipt.equals(claimed.receipt())) {
            assertThat(refusal).isInstanceOf(ConflictException.class);
            return;
        }
        assertThat(refusal).isNull();
        if (step.kind == Kind.EXTEND) {
            item.await(now.get(), Math.max(item.due - now.get(), step.millis));
            return;
        }
        item.await(now.get(), step.kind == Kind.NACK ? step.millis : 0);
        item.receipt = "";
        if (item.replaced) {
            item.attempts = 0;
        } else if (step.kind == Kind.ACK || step.kind == Kind.ACK_WITH_PUT) {
            items.remove(name);
        } else {
            item.finished = step.kind == Kind.KEEP;
            item.dead = step.kind == Kind.NACK && item.attempts >= ATTEMPTS;
        }
    }

    private List<String> keys(Predicate<Item> filter) {
        return items.keySet().stream()
                .filter(name -> filter.test(items.get(name)))
                .map(this::keyOf)
                .toList();
    }
}
