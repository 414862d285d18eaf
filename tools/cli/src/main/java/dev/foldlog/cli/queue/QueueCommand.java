package dev.foldlog.cli.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.foldlog.Answer;
import dev.foldlog.Applied;
import dev.foldlog.DeadItem;
import dev.foldlog.QueueStatus;
import dev.foldlog.Snapshot;
import dev.foldlog.Step;
import dev.foldlog.Store;
import dev.foldlog.WriteOptions;
import dev.foldlog.cli.command.CollectionOption;
import dev.foldlog.cli.command.WriteCommand;
import dev.foldlog.cli.terminal.Table;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.cli.terminal.Visible;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.protocol.Descriptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "queue",
        description = "Show or set up a queue, and list or redrive its dead items.",
        footer = {
            "  foldlog queue jobs.json -c jobs",
            "  foldlog queue tasks.json -c tasks --attempts 3 --ready status=pending",
            "  foldlog queue jobs.json -c jobs --redrive"
        })
public final class QueueCommand extends WriteCommand {
    @Parameters(index = "1..*", paramLabel = "KEY", description = "With --redrive, only these items.")
    List<String> keys = new ArrayList<>();

    @Mixin
    CollectionOption collection;

    @Option(
            names = {"--attempts", "--max-attempts"},
            paramLabel = "N",
            description = "How many an item gets. A new queue gives 5.")
    @Nullable
    Long attempts;

    @Option(
            names = "--ready",
            paramLabel = "FIELD=VALUE",
            description = "Only such items are claimed. '' removes the rule.")
    @Nullable
    String ready;

    @Option(names = "--dead", description = "List the items that have used up their attempts.")
    boolean dead;

    @Option(names = "--redrive", description = "Give dead items all their attempts again.")
    boolean redrive;

    @Option(names = "--json", description = "Print JSON, even at a terminal.")
    boolean json;

    @Override
    public int run(Terminal terminal) {
        if (!redrive && !keys.isEmpty()) {
            throw new InvalidInputException("keys go with --redrive; name a collection with -c");
        }
        List<Step> changes = new ArrayList<>();
        if (attempts != null || ready != null) {
            changes.add(collection.steps().configureQueue(attempts, ready));
        }
        if (redrive) {
            changes.add(collection.steps().redrive(Set.copyOf(keys)));
        }
        if (!changes.isEmpty()) {
            try (Store store = redrive ? openExisting(terminal) : open(terminal)) {
                Applied applied = store.apply(WriteOptions.none(), changes);
                if (redrive) {
                    terminal.say("redrove "
                            + Visible.count(applied.last(Answer.Redrove.class).count(), "item"));
                }
            }
        }
        try (Store store = openReadOnly(terminal)) {
            show(store.snapshot(), terminal);
        }
        return 0;
    }

    public static String describe(QueueStatus queue) {
        return (queue.collection().isEmpty() ? "(top level)" : queue.collection()) + ": " + queue.ready() + " ready"
                + queue.oldestAge()
                        .map(age -> " (the oldest for " + age.toSeconds() + " s)")
                        .orElse("") + ", " + queue.leased() + " leased, " + queue.delayed() + " delayed, "
                + queue.dead() + " dead, " + queue.finished() + " finished; "
                + Visible.count(queue.attempts(), "attempt")
                + queue.readyWhen().map(rule -> ", ready when " + rule).orElse("");
    }

    private void show(Snapshot snapshot, Terminal terminal) {
        boolean forProgram = json || !terminal.personReads();
        if (!dead) {
            QueueStatus status = snapshot.queueStatus(collection.name());
            if (forProgram) {
                terminal.print(Descriptions.of(status));
            } else {
                terminal.print(describe(status));
            }
            return;
        }
        List<DeadItem<byte[]>> items = snapshot.deadItems(collection.name());
        if (forProgram) {
            items.forEach(item -> terminal.print(Descriptions.of(item)));
            return;
        }
        try (Table table = new Table(terminal, "KEY", "ATTEMPTS", "REASON", "VALUE")) {
            items.forEach(item -> table.row(
                    item.key(), item.attempts(), item.reason(), new String(requireNonNull(item.value()), UTF_8)));
        }
    }
}
