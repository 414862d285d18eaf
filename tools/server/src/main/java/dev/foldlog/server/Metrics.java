package dev.foldlog.server;

import dev.foldlog.QueueStatus;
import dev.foldlog.Status;
import java.util.Map;

/** A store's status in Prometheus's text format. */
final class Metrics {
    private final StringBuilder text = new StringBuilder();

    private Metrics() {}

    static String of(Status status, long requests, int eventStreams) {
        Metrics metrics = new Metrics();
        metrics.family("transactions_total", "counter", "The seq of the head.")
                .sample("transactions_total", status.head());
        metrics.family("file_lag_transactions", "gauge", "How far the file is behind.")
                .sample("file_lag_transactions", status.lag());
        metrics.family("conflicts", "gauge", "What outside edits did not get.").sample("conflicts", status.conflicts());
        metrics.family("http_requests_total", "counter", "Requests that were let in.")
                .sample("http_requests_total", requests);
        metrics.family("event_streams", "gauge", "Open event streams.").sample("event_streams", eventStreams);
        metrics.family("size_bytes", "gauge", "What each part takes on disk.");
        Map.of(
                        "file",
                        status.fileBytes(),
                        "log",
                        status.logBytes(),
                        "archive",
                        status.archiveBytes(),
                        "checkpoints",
                        status.checkpointBytes(),
                        "kept",
                        status.keptBytes())
                .forEach((part, bytes) -> metrics.sample("size_bytes{part=" + label(part) + "}", bytes));
        metrics.family("queue_items", "gauge", "Items in each state.");
        for (QueueStatus queue : status.queues()) {
            Map.of("ready", queue.ready(), "leased", queue.leased(), "delayed", queue.delayed(), "dead", queue.dead())
                    .forEach((state, items) -> metrics.sample(
                            "queue_items{collection=" + label(queue.collection()) + ",state=" + label(state) + "}",
                            items));
        }
        metrics.family("cursor_lag_transactions", "gauge", "How far each named cursor is behind.");
        status.cursors()
                .forEach((name, seq) ->
                        metrics.sample("cursor_lag_transactions{cursor=" + label(name) + "}", status.head() - seq));
        status.topic().ifPresent(metrics::add);
        return metrics.text.toString();
    }

    private void add(Status.Topic topic) {
        String labels = "{topic=" + label(topic.name()) + "}";
        family("topic_up", "gauge", "Whether this host can go on with its Kafka topic.")
                .sample("topic_up" + labels, topic.problem().isEmpty() ? 1 : 0);
        family("topic_lag_messages", "gauge", "How many messages this host has not read.")
                .sample("topic_lag_messages" + labels, topic.lag());
        family("topic_last_contact_seconds", "gauge", "When this host last heard from the topic, since 1970.");
        topic.lastContact().ifPresent(time -> sample("topic_last_contact_seconds" + labels, time.getEpochSecond()));
    }

    private Metrics family(String name, String type, String help) {
        text.append("# HELP foldlog_")
                .append(name)
                .append(' ')
                .append(help)
                .append("\n# TYPE foldlog_")
                .append(name)
                .append(' ')
                .append(type)
                .append('\n');
        return this;
    }

    private void sample(String series, long value) {
        text.append("foldlog_").append(series).append(' ').append(value).append('\n');
    }

    private static String label(String value) {
        return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }
}
