package dev.foldlog.cli.audit;

import dev.foldlog.Store;
import dev.foldlog.cli.command.Points;
import dev.foldlog.cli.command.ReadCommand;
import dev.foldlog.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "anchor",
        description = "Print SEQ:HASH of the head. Kept elsewhere, it lets verify prove that history is unchanged.",
        footer = "  foldlog anchor mail.json >> /mnt/other/anchors.txt")
public final class AnchorCommand extends ReadCommand {
    @Option(names = "--at", paramLabel = "POINT", description = "Anchor the past: " + Points.HELP + ".")
    @Nullable
    String at;

    @Override
    protected void read(Store store, Terminal terminal) {
        warnOfPendingEdit(store, terminal);
        terminal.print(store.timeline().anchorAt(Points.seq(store, at, terminal)));
    }
}
