package dev.foldlog.cli.audit;

import dev.foldlog.Store;
import dev.foldlog.Timeline;
import dev.foldlog.cli.command.Points;
import dev.foldlog.cli.command.WriteCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.protocol.Point;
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
    public int run(Terminal terminal) throws IOException {
        Point point = Points.parse(before, terminal);
        terminal.requireYes(yes, "destroys the history of " + file + " before " + before);
        try (Store store = openWithProgress(terminal)) {
            Timeline timeline = store.timeline();
            long prunedSeq = timeline.prunedSeq();
            // The seq after the head is allowed, and prunes everything.
            if (point.isSeq() && point.seq() > timeline.head() + 1) {
                timeline.require(point.seq());
            }
            store.prune(point.isSeq() ? point.seq() : timeline.firstSeqToKeep(point.start()), force);
            long now = timeline.prunedSeq();
            terminal.say(
                    now == prunedSeq
                            ? "there is no history before that to prune"
                            : "pruned the history up to seq " + now);
        }
        return 0;
    }
}
