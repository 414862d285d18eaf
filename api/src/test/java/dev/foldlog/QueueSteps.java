package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.Model.Item;
import dev.foldlog.ModelTest.Dice;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The steps of {@link ModelTest} that work its queue. Items go by their names, since their keys change with a rekeying.
 */
final class QueueSteps {
    private QueueSteps() {}

    static void enqueue(ModelledStore store, Dice dice) {
        enqueue(store, dice.number() < 2 ? ModelledStore.LEASE : Duration.ZERO, store.now);
    }

    /** {@code realNow} is what the clock should say. */
    static void enqueue(ModelledStore store, Duration delay, Instant realNow) {
        Model model = store.model;
        String name = Model.jobName(++store.serial);
        ObjectNode value = Stores.JACKSON.createObjectNode().put("name", name);
        String key = store.queue().enqueue(null, value, delay);
        if (!model.jobsKeyedByName) {
            assertThat(Long.parseLong(key)).as("a made id").isGreaterThan(model.highestJobId);
            model.highestJobId = Long.parseLong(key);
            value = Stores.JACKSON
                    .createObjectNode()
                    .put("id", Integer.parseInt(key))
                    .put("name", name);
        }
        model.jobs.put(name, Item.fresh(value, realNow.plus(delay)));
    }

    static void claim(ModelledStore store, Dice dice) {
        List<Claimed<JsonNode>> claimed = store.queue().claim(1000, ModelledStore.LEASE, Duration.ZERO);
        assertThat(claimed.stream().map(Claimed::value))
                .containsExactlyInAnyOrderElementsOf(items(store, item -> item.isReady(store.now)).stream()
                        .map(Item::value)
                        .toList());
        for (Claimed<JsonNode> each : claimed) {
            Item item = store.model.jobs.get(each.value().get("name").asString());
            assertThat(each.attempt()).isEqualTo(item.attempts() + 1);
            store.model.jobs.put(
                    item.name(),
                    new Item(
                            item.value(),
                            item.attempts() + 1,
                            store.now.plus(ModelledStore.LEASE),
                            each.receipt(),
                            false));
        }
    }

    static void finish(ModelledStore store, Dice dice) {
        leased(store, dice).ifPresent(item -> {
            Map<String, Item> jobs = store.model.jobs;
            switch (dice.number() % 3) {
                case 0 -> {
                    // A worker's own note must not make the item run again.
                    store.records("jobs").merge(key(store, item), Stores.json("{'progress':1}"));
                    store.queue().ack(item.receipt());
                    jobs.remove(item.name());
                }
                case 1 -> {
                    store.queue().ackAndKeep(item.receipt(), Map.of("done", true));
                    jobs.put(
                            item.name(),
                            new Item(item.value().deepCopy().put("done", true), item.attempts(), store.now, "", true));
                }
                default -> {
                    store.queue().nack(item.receipt(), Duration.ZERO, "failed");
                    jobs.put(item.name(), new Item(item.value(), item.attempts(), store.now, "", false));
                }
            }
        });
    }

    /** No worker has seen the new value, so the ack must leave it to be claimed. */
    static void replaceAndAck(ModelledStore store, Dice dice) {
        leased(store, dice).ifPresent(item -> {
            ObjectNode value = item.value().deepCopy().put("edition", ++store.serial);
            store.records("jobs").put(key(store, item), value);
            store.queue().ack(item.receipt());
            store.model.jobs.put(item.name(), Item.fresh(value, store.now));
        });
    }

    static void rekey(ModelledStore store, Dice dice) {
        store.real().close();
        store.open(options -> options.key("jobs", "name"));
        store.model.jobsKeyedByName = true;
    }

    static void erase(ModelledStore store, Dice dice) throws IOException {
        List<Item> all = items(store, item -> true);
        if (!all.isEmpty()) {
            Item item = all.get(dice.number() % all.size());
            store.real().erase("jobs", key(store, item));
            store.model.jobs.remove(item.name());
            store.checkErased(item.name());
        }
    }

    static void checkStatus(ModelledStore store) {
        QueueStatus status = store.queue().status();
        Instant now = store.now;
        assertThat(List.of(status.ready(), status.leased(), status.delayed(), status.dead(), status.finished()))
                .as("ready, leased, delayed, dead and finished")
                .isEqualTo(Stream.<Predicate<Item>>of(
                                item -> item.isReady(now),
                                item -> item.due().isAfter(now)
                                        && !item.receipt().isEmpty(),
                                item -> item.due().isAfter(now)
                                        && item.receipt().isEmpty(),
                                item -> item.isDead(now),
                                Item::finished)
                        .map(state -> (long) items(store, state).size())
                        .toList());
    }

    private static Optional<Item> leased(ModelledStore store, Dice dice) {
        List<Item> leased =
                items(store, item -> !item.receipt().isEmpty() && item.due().isAfter(store.now));
        return leased.isEmpty() ? Optional.empty() : Optional.of(leased.get(dice.number() % leased.size()));
    }

    private static String key(ModelledStore store, Item item) {
        return store.model.jobsKeyedByName
                ? item.name()
                : item.value().get("id").asString();
    }

    private static List<Item> items(ModelledStore store, Predicate<Item> wanted) {
        return store.model.jobs.values().stream().filter(wanted).toList();
    }
}
