package dev.foldlog.cli.queue;

import dev.foldlog.cli.command.RequestCommand;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command about one claimed item. */
abstract class ReceiptCommand extends RequestCommand {
    @Parameters(
            index = "1",
            paramLabel = "RECEIPT",
            description = "What claim printed. If its lease is lost, exit with 4.")
    String receipt;

    @Option(
            names = {"-c", "--collection"},
            hidden = true,
            description = "The receipt names its collection.")
    @Nullable
    String collection;

    @Override
    protected final boolean createsStore() {
        return false;
    }
}
