package dev.foldlog.protocol;

import static java.util.Objects.requireNonNull;

import dev.foldlog.Change;
import dev.foldlog.Claimed;
import dev.foldlog.Conflict;
import dev.foldlog.DeadItem;
import dev.foldlog.QueueStatus;
import dev.foldlog.Status;
import dev.foldlog.Verification;
import dev.foldlog.internal.format.json.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;

/**
 * The JSON forms of the API's results, such as a change or a status, which the command line and the server share. They
 * are not made with Jackson, because loading it would take longer than all the rest of a command.
 */
public final class Descriptions {
    private Descriptions() {}

    public static Json of(Change change) {
        Json json = Json.object()
                .with("seq", change.seq())
                .with("time", change.time().toString())
                .with("actor", change.actor())
                .with("op", change.op())
                .with("collection", change.collection())
                .with("key", change.key());
        change.value()
                .ifPresentOrElse(value -> json.with("value", Json.literal(value)), () -> json.with("deleted", true));
        if (!change.note().isEmpty()) {
            json.with("note", change.note());
        }
        return json.with("user", change.user()).with("host", change.host()).with("pid", change.pid());
    }

    public static Json of(Status status) {
        Json cursors = Json.object();
        status.cursors().forEach(cursors::with);
        return Json.object()
                .with("file", status.file().toString())
                .with("format", status.format())
                .with("head", status.head())
                .with("fileSeq", status.fileSeq())
                .with("lag", status.lag())
                .with("fileState", status.fileState().name().toLowerCase(Locale.ROOT))
                .with("fileProblem", orNull(status.fileProblem()))
                .with("fileBytes", status.fileBytes())
                .with("logBytes", status.logBytes())
                .with("archiveBytes", status.archiveBytes())
                .with("prunedSeq", status.prunedSeq())
                .with("checkpointBytes", status.checkpointBytes())
                .with("keptBytes", status.keptBytes())
                .with("collections", Json.array(status.collections(), Descriptions::of))
                .with("queues", Json.array(status.queues(), Descriptions::of))
                .with("cursors", cursors)
                .with("conflicts", status.conflicts())
                .with("appendLock", orNull(status.appendLock()))
                .with("jobLock", orNull(status.jobLock()))
                .with("topic", status.topic().map(Descriptions::of).orElse(Json.literal("null")));
    }

    private static Json of(Status.Topic topic) {
        return Json.object()
                .with("name", topic.name())
                .with("bootstrap", topic.bootstrap())
                .with("lag", topic.lag())
                .with("lastContact", orNull(topic.lastContact().map(Instant::toString)))
                .with("problem", orNull(topic.problem()));
    }

    public static Json of(Status.CollectionInfo collection) {
        return Json.object()
                .with("name", collection.name())
                .with("kind", collection.kind())
                .with("keyField", orNull(collection.keyField()))
                .with("records", collection.records());
    }

    public static Json of(Verification result) {
        Json json = Json.object()
                .with("head", result.head())
                .with("anchor", result.anchor())
                .with("tornBytes", result.tornBytes())
                .with("notices", Json.array(result.notices(), Json::string));
        result.fileSeq().ifPresent(seq -> json.with("fileSeq", seq));
        return json;
    }

    public static Json of(Conflict conflict) {
        Json json = Json.object()
                .with("collection", conflict.collection())
                .with("key", conflict.key())
                .with("fields", Json.array(conflict.fields(), Json::string))
                .with("reason", conflict.reason());
        conflict.wanted()
                .ifPresentOrElse(value -> json.with("wanted", Json.literal(value)), () -> json.with("deleted", true));
        conflict.current().ifPresent(value -> json.with("current", Json.literal(value)));
        return json.with("kept", conflict.keptFile().toString()).with("accept", conflict.acceptCommand());
    }

    public static Json of(QueueStatus queue) {
        Optional<String> oldestSeconds = queue.oldestAge()
                .map(age -> BigDecimal.valueOf(age.toMillis(), 3).toPlainString());
        return Json.object()
                .with("collection", queue.collection())
                .with("ready", queue.ready())
                .with("leased", queue.leased())
                .with("delayed", queue.delayed())
                .with("dead", queue.dead())
                .with("finished", queue.finished())
                .with("oldestAge", Json.literal(oldestSeconds.orElse("null")))
                .with("attempts", queue.attempts())
                .with("readyWhen", orNull(queue.readyWhen()));
    }

    public static Json of(Claimed<byte[]> item) {
        return Json.object()
                .with("key", item.key())
                .with("value", Json.of(item.value()))
                .with("receipt", item.receipt())
                .with("attempt", item.attempt());
    }

    public static Json of(DeadItem<byte[]> dead) {
        return Json.object()
                .with("key", dead.key())
                .with("value", Json.of(requireNonNull(dead.value())))
                .with("attempts", dead.attempts())
                .with("reason", dead.reason());
    }

    private static Json orNull(Optional<String> text) {
        return text.map(Json::string).orElse(Json.literal("null"));
    }
}
