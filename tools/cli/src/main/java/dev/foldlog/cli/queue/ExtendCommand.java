package dev.foldlog.cli.queue;

import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.internal.projector.history.Point;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.queue.Lease;
import dev.foldlog.internal.writer.operation.Receipt;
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
    protected Operation operation(Terminal terminal) {
        return Lease.extend(Receipt.parse(receipt), Point.age(lease));
    }
}
