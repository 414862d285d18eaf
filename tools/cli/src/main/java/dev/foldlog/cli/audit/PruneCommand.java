package dev.foldlog.cli.audit;

import dev.foldlog.cli.command.Points;
import dev.foldlog.cli.command.WriteCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.internal.api.store.Custody;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.projector.history.Point;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "prune",
        description = "Destroy old history, and keep the state that it led to.",
        footer = "  foldlog prune mail.json --before 90d --yes")
public final class PruneCommand extends WriteCommand {
    @Option(
            names = "--before",
            required = true,
            paramLabel = "POINT",
            description = "The first that stays: " + Points.HELP + ".")
    String before;

    @Option(names = "--force", description = "Pass a named cursor that has not got so far.")
    boolean force;

    @Option(names = "--yes", description = "Do not ask.")
    boolean yes;

    @Override
    protected boolean showsProgress() {
        return true;
    }

    @Override
    public int run(Terminal terminal) throws IOException {
        Point point = Points.parse(before, terminal);
        terminal.requireYes(yes, "destroys the history of " + file + " before " + before);
        try (OpenStore store = openExisting(terminal)) {
            StoreReader reader = store.reader();
            long prunedSeq = reader.log().baseSeq();

            if (point.isSeq() && point.seq() > 1) {
                reader.existing(point.seq() - 1);
            }
            long now = Custody.prune(store, reader.history().firstSeqToKeep(point), force);
            terminal.say(
                    now == prunedSeq
                            ? "there is no history before that to prune"
                            : "pruned the history up to seq " + now);
        }
        return 0;
    }
}
