package dev.foldlog.cli.read;

import dev.foldlog.Store;
import dev.foldlog.cli.command.Points;
import dev.foldlog.cli.command.ReadCommand;
import dev.foldlog.cli.terminal.Terminal;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "rebuild",
        description = "Write the document from the log alone.",
        footer = "  foldlog rebuild mail.json.foldlog --out rebuilt.json --at 2027-01-31")
public final class RebuildCommand extends ReadCommand {
    @Option(names = "--out", required = true, paramLabel = "FILE", description = "Where to write it.")
    Path out;

    @Option(names = "--at", paramLabel = "POINT", description = "Rebuild the past: " + Points.HELP + ".")
    @Nullable
    String at;

    @Option(names = "--force", description = "Replace the output if it exists.")
    boolean force;

    @Override
    protected void read(Store store, Terminal terminal) {
        warnOfPendingEdit(store, terminal);
        long seq = Points.seq(store, at, terminal);
        store.rebuild(out, seq, force);
        terminal.say("wrote " + out + " as of seq " + seq);
    }
}
