package dev.foldlog;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What a store should hold, in plain maps. Values are never changed in place, so a shallow copy is a backup. */
final class Model {
    /** A keyed array, an object, and an object that is still a part of its parent's value. */
    static final List<String> COLLECTIONS = List.of("rows", "names", "/cfg/db");

    /** The third is a part of the request ids. */
    static final List<String> KEYS = List.of("k0", "k1", "1042", "a/b~", "ключ \"q\"");

    static final int ATTEMPTS = 2;

    /** An item of the queue. It is leased if it has a receipt, and held back until {@code due} in any case. */
    record Item(ObjectNode value, int attempts, Instant due, String receipt, boolean finished) {
        static Item fresh(ObjectNode value, Instant due) {
            return new Item(value, 0, due, "", false);
        }

        String name() {
            return value.get("name").asString();
        }

        boolean isDead(Instant now) {
            return !finished && attempts >= ATTEMPTS && !due.isAfter(now);
        }

        boolean isReady(Instant now) {
            return !finished && attempts < ATTEMPTS && !due.isAfter(now);
        }
    }

    final Map<String, Map<String, Versioned<JsonNode>>> collections = new HashMap<>();

    /** An array without keys, which is written through the indexes of its rows. */
    final List<ObjectNode> users = new ArrayList<>();

    /** By name. */
    final Map<String, Item> jobs = new LinkedHashMap<>();

    /** What each request id was used for. */
    final Map<String, ModelTest.Dice> requests = new HashMap<>();

    /** The ids from before an erasure. Each still stops a repeat, but may no longer tell it from another request. */
    final Set<String> blurredRequests = new HashSet<>();

    /** The seqs of the writes to "rows" that the cursor has yet to be given. */
    final List<Long> unfollowed = new ArrayList<>();

    /** The document at each seq that can still be read. */
    final NavigableMap<Long, String> past = new TreeMap<>();

    long followedSeq;
    long highestJobId = 1;
    boolean jobsKeyedByName;

    static Model atAdoption() {
        Model model = new Model();
        model.set("rows", "k0", record("rows", "k0"), 1);
        model.set("/cfg/db", "k0", record("/cfg/db", "k0"), 1);
        model.set("/cfg/db", "k1", record("/cfg/db", "k1"), 1);
        IntStream.range(0, 12)
                .forEach(n -> model.users.add(
                        Stores.JACKSON.createObjectNode().put("name", "u" + n).put("n", 0)));
        model.jobs.put(
                jobName(0),
                Item.fresh(Stores.JACKSON.createObjectNode().put("id", 1).put("name", jobName(0)), Instant.EPOCH));
        return model;
    }

    /** Returns a text that only one record ever holds, and that must be nowhere once it is erased. */
    static String secret(String collection, String key) {
        return "secret-" + COLLECTIONS.indexOf(collection) + "-" + KEYS.indexOf(key) + ".";
    }

    static String jobName(int serial) {
        return "job-" + serial + "-secret";
    }

    static ObjectNode record(String collection, String key) {
        return Stores.JACKSON.createObjectNode().put("id", key).put("secret", secret(collection, key));
    }

    Map<String, Versioned<JsonNode>> records(String collection) {
        return collections.computeIfAbsent(collection, absent -> new LinkedHashMap<>());
    }

    void set(String collection, String key, JsonNode value, long seq) {
        records(collection).put(key, new Versioned<>(key, value, seq));
        if (collection.equals("rows")) {
            unfollowed.add(seq);
        }
    }

    String document() {
        ObjectNode document = Stores.JACKSON.createObjectNode().put("version", 1);
        ArrayNode rows = document.putArray("rows");
        records("rows").values().forEach(row -> rows.add(row.value()));
        ObjectNode names = document.putObject("names");
        records("names").forEach((key, name) -> names.set(key, name.value()));
        ObjectNode db = document.putObject("cfg").put("a", 1).putObject("db");
        records("/cfg/db").forEach((key, setting) -> db.set(key, setting.value()));
        document.putArray("users").addAll(users);
        document.putArray("jobs").addAll(jobs.values().stream().map(Item::value).toList());
        return document.toString();
    }

    Model copy() {
        Model copy = new Model();
        collections.forEach((name, records) -> copy.records(name).putAll(records));
        copy.users.addAll(users);
        copy.jobs.putAll(jobs);
        copy.requests.putAll(requests);
        copy.blurredRequests.addAll(blurredRequests);
        copy.unfollowed.addAll(unfollowed);
        copy.past.putAll(past);
        copy.followedSeq = followedSeq;
        copy.highestJobId = highestJobId;
        copy.jobsKeyedByName = jobsKeyedByName;
        return copy;
    }
}
