package dev.foldlog.cli.read;

import dev.foldlog.Status;
import dev.foldlog.Store;
import dev.foldlog.cli.command.ReadCommand;
import dev.foldlog.cli.queue.QueueCommand;
import dev.foldlog.cli.terminal.Table;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.cli.terminal.Visible;
import dev.foldlog.internal.base.advice.Advice;
import dev.foldlog.protocol.Descriptions;
import java.time.temporal.ChronoUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description = "Show the head, how far the file lags, sizes and lock holders.",
        footer = "  foldlog status mail.json --json")
public final class StatusCommand extends ReadCommand {
    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    @Override
    protected boolean catchesUp() {
        return false;
    }

    @Override
    protected void read(Store store, Terminal terminal) {
        Status status = store.status();
        if (json) {
            terminal.print(Descriptions.of(status));
            return;
        }
        try (Table table = new Table(terminal, "store", status.file() + " (" + status.format() + ")")) {
            table.row(
                    "head",
                    "seq " + status.head()
                            + (status.prunedSeq() > 0 ? ", pruned up to seq " + status.prunedSeq() : ""));
            table.row(
                    "file", store.isBackup() ? "none in a backup; `foldlog rebuild` writes it" : describeFile(status));
            table.row(
                    "sizes",
                    "file " + Visible.bytes(status.fileBytes()) + ", log " + Visible.bytes(status.logBytes())
                            + ", archive " + Visible.bytes(status.archiveBytes()) + ", checkpoints "
                            + Visible.bytes(status.checkpointBytes()) + ", kept "
                            + Visible.bytes(status.keptBytes()));
            table.row(
                    "conflicts",
                    status.conflicts() == 0 ? "none" : status.conflicts() + " open; see `foldlog conflicts`");
            status.topic().ifPresent(topic -> table.row("topic", describe(topic)));
            status.topic()
                    .flatMap(Status.Topic::problem)
                    .ifPresent(problem -> table.row("stopped", Advice.forCommandLine(problem)));
            table.row("append lock", status.appendLock().orElse("free"));
            table.row("job lock", status.jobLock().orElse("free"));
            status.collections().forEach(collection -> table.row("collection", describe(collection)));
            status.queues().forEach(queue -> table.row("queue", QueueCommand.describe(queue)));
            status.cursors().forEach((name, seq) -> table.row("cursor", name + ": at seq " + seq));
        }
    }

    public static String describe(Status.CollectionInfo collection) {
        return (collection.name().isEmpty() ? "(top level)" : collection.name()) + ": " + collection.kind() + " of "
                + Visible.count(collection.records(), "record")
                + collection
                        .keyField()
                        .map(field -> ", keyed by " + field)
                        .orElse(collection.kind().equals("object") ? "" : ", with generated keys");
    }

    private static String describe(Status.Topic topic) {
        return topic.name() + " at " + topic.bootstrap() + ": " + Visible.count(topic.lag(), "message")
                + " behind at the last contact, "
                + topic.lastContact()
                        .map(time -> time.truncatedTo(ChronoUnit.SECONDS).toString())
                        .orElse("which is unknown");
    }

    private static String describeFile(Status status) {
        return switch (status.fileState()) {
            case CURRENT -> "current";
            case LAGGING ->
                "at seq " + status.fileSeq() + ", " + Visible.count(status.lag(), "transaction") + " behind";
            case EDITED -> "edited; the next write or `foldlog compact` takes the edit in";
            case UNREADABLE -> "unreadable: " + status.fileProblem().orElseThrow();
            case MISSING -> "missing; the next write or `foldlog compact` publishes it again";
        };
    }
}
