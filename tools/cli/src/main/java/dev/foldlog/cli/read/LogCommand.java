package dev.foldlog.cli.read;

import dev.foldlog.cli.command.CollectionOption;
import dev.foldlog.cli.command.Points;
import dev.foldlog.cli.command.ReadCommand;
import dev.foldlog.cli.terminal.Table;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.internal.protocol.Descriptions;
import dev.foldlog.internal.store.ChangeFilter;
import dev.foldlog.internal.store.StoreReader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "log",
        description = "Print the history, oldest first.",
        footer = {
            "  foldlog log mail.json --key m1",
            "  foldlog log mail.json --actor mailer --from 2027-01-01 --to 2027-01-31"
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

    @Option(names = "--json", description = "Print JSON Lines, even at a terminal.")
    boolean json;

    @Override
    protected void read(StoreReader reader, Terminal terminal) {
        ChangeFilter filter = new ChangeFilter(collection.given(), key, prefix, actor, all);
        long firstSeq = from == null ? 1 : reader.history().firstSeqFrom(Points.parse(from, terminal));
        long lastSeq = to == null ? Long.MAX_VALUE : reader.history().lastSeqUpTo(Points.parse(to, terminal));
        if (json || !terminal.personReads()) {
            filter.forEach(reader, firstSeq, lastSeq, change -> terminal.print(Descriptions.of(change)));
            return;
        }
        try (Table table = new Table(terminal, "SEQ", "TIME", "ACTOR", "OP", "COLLECTION", "KEY", "VALUE")) {
            filter.forEach(
                    reader,
                    firstSeq,
                    lastSeq,
                    change -> table.row(
                            change.seq(),
                            change.time(),
                            change.actor(),
                            change.op(),
                            change.collection(),
                            change.key(),
                            change.value().orElse("(deleted)")
                                    + (change.note().isEmpty() ? "" : "  # " + change.note())));
        }
    }
}
