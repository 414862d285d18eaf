package dev.foldlog.server;

import dev.foldlog.QueueStatus;
import dev.foldlog.Status;
import java.util.Map;

/** A store's status in Prometheus's text format. */
final class Metrics {
    private final StringBuilder text = new StringBuilder();

    /** The name of the family that samples are being added to. */
    private String name = "";

    private Metrics() {}

    static String of(Status status, long requests, int eventStreams) {
        Metrics metrics = new Metrics();
        metrics.counter("transactions_total", "The seq of the head.").sample(status.head());
        metrics.gauge("file_lag_transactions", "How far the file is behind.").sample(status.lag());
        metrics.gauge("conflicts", "What outside edits did not get.").sample(status.conflicts());
        metrics.counter("http_requests_total", "Requests that were let in.").sample(requests);
        metrics.gauge("event_streams", "Open event streams.").sample(eventStreams);
        metrics.gauge("size_bytes", "What each part takes on disk.");
        metrics.sample(status.fileBytes(), label("part", "file"));
        metrics.sample(status.logBytes(), label("part", "log"));
        metrics.sample(status.archiveBytes(), label("part", "archive"));
        metrics.sample(status.checkpointBytes(), label("part", "checkpoints"));
        metrics.sample(status.keptBytes(), label("part", "kept"));
        metrics.gauge("queue_items", "Items in each state.");
        for (QueueStatus queue : status.queues()) {
            String collection = label("collection", queue.collection());
            Map.of("ready", queue.ready(), "leased", queue.leased(), "delayed", queue.delayed(), "dead", queue.dead())
                    .forEach((state, items) -> metrics.sample(items, collection, label("state", state)));
        }
        metrics.gauge("cursor_lag_transactions", "How far each named cursor is behind.");
        status.cursors().forEach((cursor, seq) -> metrics.sample(status.head() - seq, label("cursor", cursor)));
        status.topic().ifPresent(metrics::add);
        return metrics.text.toString();
    }

    private void add(Status.Topic topic) {
        String label = label("topic", topic.name());
        gauge("topic_up", "Whether this host can go on with its Kafka topic.");
        sample(topic.problem().isEmpty() ? 1 : 0, label);
        gauge("topic_lag_messages", "How many messages this host has not read.");
        sample(topic.lag(), label);
        gauge("topic_last_contact_seconds", "When this host last heard from the topic, since 1970.");
        topic.lastContact().ifPresent(time -> sample(time.getEpochSecond(), label));
    }

    private Metrics counter(String family, String help) {
        return begin(family, "counter", help);
    }

    private Metrics gauge(String family, String help) {
        return begin(family, "gauge", help);
    }

    private Metrics begin(String family, String type, String help) {
        name = "foldlog_" + family;
        text.append("# HELP " + name + " " + help + "\n# TYPE " + name + " " + type + "\n");
        return this;
    }

    private void sample(long value, String... labels) {
        text.append(name + (labels.length == 0 ? "" : "{" + String.join(",", labels) + "}") + " " + value + "\n");
    }

    private static String label(String key, String value) {
        return key + "=\"" + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }
}
