package dev.foldlog.cli.queue;

import dev.foldlog.Step;
import dev.foldlog.cli.command.Values;
import dev.foldlog.cli.terminal.Terminal;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "ack",
        description = "Remove a claimed item that is done.",
        footer = {
            "  foldlog ack jobs.json \"$receipt\"",
            "  foldlog ack jobs.json \"$receipt\" --keep '{\"status\":\"done\"}'"
        })
public final class AckCommand extends ReceiptCommand {
    @Option(names = "--keep", paramLabel = "PATCH", description = "Merge this into the item, and keep it as finished.")
    @Nullable
    String keep;

    @Override
    protected Step step(Terminal terminal) throws IOException {
        return Step.ack(receipt, keep == null ? null : Values.read(keep, terminal));
    }
}
