package dev.foldlog.cli.queue;

import dev.foldlog.Step;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.protocol.Point;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "extend",
        description = "Lengthen the lease on a claimed item.",
        footer = "  foldlog extend jobs.json \"$receipt\" --lease 5m")
public final class ExtendCommand extends ReceiptCommand {
    @Option(names = "--lease", paramLabel = "AGE", description = "How long from now. The default is 30s.")
    String lease = "30s";

    @Override
    protected Step step(Terminal terminal) {
        return Step.extend(receipt, Point.age(lease));
    }
}
