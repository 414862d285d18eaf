package dev.foldlog.cli.queue;

import dev.foldlog.Step;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.protocol.Point;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "nack",
        description = "Return a claimed item that failed. After its last attempt it is parked as dead.",
        footer = "  foldlog nack jobs.json \"$receipt\" --delay 1m --reason 'mail server down'")
public final class NackCommand extends ReceiptCommand {
    @Option(names = "--delay", paramLabel = "AGE", description = "How long no claim gets it.")
    String delay = "0";

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why it failed.")
    String reason = "";

    @Override
    protected Step step(Terminal terminal) {
        return Step.nack(receipt, Point.age(delay), reason);
    }
}
