package dev.foldlog.cli.read;

import dev.foldlog.Change;
import dev.foldlog.cli.command.CollectionOption;
import dev.foldlog.cli.command.Points;
import dev.foldlog.cli.command.ReadCommand;
import dev.foldlog.cli.command.Shutdown;
import dev.foldlog.cli.terminal.Table;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.api.protocol.Descriptions;
import dev.foldlog.internal.api.store.ChangeFilter;
import dev.foldlog.internal.api.store.Follower;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.projector.history.Point;
import java.time.Duration;
import java.util.function.Predicate;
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
    protected boolean showsHistory() {
        return true;
    }

    @Override
    protected void read(StoreReader reader, Terminal terminal) {
        ChangeFilter filter = new ChangeFilter(collection.given(), key, prefix, actor, all);
        Point start = from == null ? null : Points.parse(from, terminal);
        Point end = to == null ? null : Points.parse(to, terminal);
        long firstSeq = start == null ? 0 : reader.history().firstSeqFrom(start);
        long lastSeq = end == null ? Long.MAX_VALUE : reader.history().lastSeqUpTo(end);
        // A wrong clock may have put other dates into the range. A cursor or a follower must miss nothing, though.
        long siftedSeq = cursor == null ? reader.head() : 0;
        Predicate<Change> inRange = change -> change.seq() > siftedSeq
                || ((start == null || start.startsBy(change.time())) && (end == null || end.lastsUntil(change.time())));
        if (cursor != null && reader.isBackup()) {
            throw new InvalidInputException("a backup cannot keep a cursor; restore it first");
        }
        if (from == null && cursor == null && reader.log().baseSeq() > 0) {
            terminal.say("the history up to seq " + reader.log().baseSeq() + " was pruned");
        }
        try (Shutdown signal = Shutdown.graceful(follow ? Duration.ofSeconds(2) : Duration.ZERO);
                OpenStore store = cursor == null
                        ? null
                        : OpenStore.open(reader.directory().file(), reader.settings());
                Follower follower = new Follower(reader, filter, firstSeq, store, cursor);
                Table table = json || !terminal.personReads()
                        ? null
                        : new Table(terminal, "SEQ", "TIME", "ACTOR", "OP", "COLLECTION", "KEY", "VALUE")) {
            follower.run(
                    follow ? lastSeq : Math.min(lastSeq, reader.head()),
                    change -> {
                        if (inRange.test(change)) {
                            print(change, table, terminal);
                        }
                    },
                    () -> {
                        if (table != null) {
                            table.flush();
                        }
                        terminal.flush();
                    },
                    signal::requested);
        }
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
