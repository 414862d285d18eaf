package dev.foldlog.cli.read;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.Change;
import dev.foldlog.Follower;
import dev.foldlog.HistoryQuery;
import dev.foldlog.Store;
import dev.foldlog.cli.command.CollectionOption;
import dev.foldlog.cli.command.Points;
import dev.foldlog.cli.command.ReadCommand;
import dev.foldlog.cli.command.Shutdown;
import dev.foldlog.cli.terminal.Table;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.protocol.Conversation;
import dev.foldlog.protocol.Descriptions;
import dev.foldlog.protocol.Point;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "log",
        description = "Print the history, oldest first.",
        footer = {
            "  foldlog log mail.json --key m1",
            "  foldlog log mail.json --actor mailer --from 2027-01-01 --to 2027-01-31",
            "  foldlog log mail.json -c items --follow --cursor indexer"
        })
public final class LogCommand extends ReadCommand {
    @Mixin
    CollectionOption collection;

    @Option(names = "--key", paramLabel = "KEY", description = "Only this key.")
    @Nullable
    String key;

    @Option(names = "--prefix", paramLabel = "TEXT", description = "Only keys that start so.")
    String prefix = "";

    @Option(names = "--actor", paramLabel = "NAME", description = "Only this actor.")
    @Nullable
    String actor;

    @Option(names = "--from", paramLabel = "POINT", description = "Start here: " + Points.HELP + ".")
    @Nullable
    String from;

    @Option(names = "--to", paramLabel = "POINT", description = "End here, inclusive.")
    @Nullable
    String to;

    @Option(names = "--all", description = "Add the layout and foldlog's bookkeeping.")
    boolean all;

    @Option(
            names = {"-f", "--follow"},
            description = "Go on, and print each change as it commits.")
    boolean follow;

    @Option(
            names = "--cursor",
            paramLabel = "NAME",
            description = "Start where the last log with this name stopped, and note how far this one gets.")
    @Nullable
    String cursor;

    @Option(names = "--json", description = "Print JSON Lines, even at a terminal.")
    boolean json;

    @Override
    protected void read(Store store, Terminal terminal) {
        // With a cursor the store is opened for writing, which takes the edit in.
        if (cursor == null) {
            warnOfPendingEdit(store, terminal);
        }
        HistoryQuery query = query(terminal);
        if (cursor != null && store.isBackup()) {
            throw new InvalidInputException("a backup cannot keep a cursor; restore it first");
        }
        if (from == null && cursor == null && store.timeline().prunedSeq() > 0) {
            terminal.say("the history up to seq " + store.timeline().prunedSeq() + " was pruned");
        }
        try (Shutdown signal = Shutdown.graceful(follow ? Duration.ofSeconds(2) : Duration.ZERO);
                Store writer = cursor == null ? null : Store.open(store.file(), options(terminal));
                Follower follower = requireNonNullElse(writer, store).follow(query, cursor);
                Table table = json || !terminal.personReads()
                        ? null
                        : new Table(terminal, "SEQ", "TIME", "ACTOR", "OP", "COLLECTION", "KEY", "VALUE")) {
            follower.run(
                    follow ? Long.MAX_VALUE : store.timeline().head(),
                    change -> print(change, table, terminal),
                    () -> {
                        if (table != null) {
                            table.flush();
                        }
                        terminal.flush();
                    },
                    signal::requested);
        }
    }

    private HistoryQuery query(Terminal terminal) {
        HistoryQuery query = Conversation.changes(collection.given(), key, prefix, actor);
        if (from != null) {
            Point start = Points.parse(from, terminal);
            query = start.isSeq() ? query.from(start.seq()) : query.since(start.start());
        }
        if (to != null) {
            Point end = Points.parse(to, terminal);
            query = end.isSeq() ? query.to(end.seq()) : query.until(end.end());
        }
        return all ? query.withHidden() : query;
    }

    private static void print(Change change, @Nullable Table table, Terminal terminal) {
        if (table == null) {
            terminal.print(Descriptions.of(change));
        } else {
            table.row(
                    change.seq(),
                    change.time(),
                    change.actor(),
                    change.op(),
                    change.collection(),
                    change.key(),
                    change.value().orElse("(deleted)") + (change.note().isEmpty() ? "" : "  # " + change.note()));
        }
    }
}
