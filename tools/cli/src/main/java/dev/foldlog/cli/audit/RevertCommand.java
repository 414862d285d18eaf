package dev.foldlog.cli.audit;

import dev.foldlog.internal.writer.operation.Result;

import dev.foldlog.cli.command.CollectionOption;
import dev.foldlog.cli.command.Points;
import dev.foldlog.cli.command.RequestCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.writer.operation.Described;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Revert;
import dev.foldlog.internal.writer.request.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "revert",
        description = "Make the document, or some records, what they were. This is a new transaction.",
        footer = {"  foldlog revert mail.json --to 1h", "  foldlog revert mail.json -c items --to 41 m1 m2"})
public final class RevertCommand extends RequestCommand {
    @Parameters(index = "1..*", paramLabel = "KEY", description = "Only these records.")
    List<String> keys = new ArrayList<>();

    @Mixin
    CollectionOption collection;

    @Option(names = "--to", required = true, paramLabel = "POINT", description = "When: " + Points.HELP + ".")
    String to;

    @Override
    protected Operation operation(Terminal terminal) {
        try (StoreReader reader = StoreReader.open(file, settings(terminal))) {
            Pointer within = collection.given() == null ? null : collection.pointer();
            // Known by the point as it was typed, since "1h" is another seq by the time of a retry.
            return new Described(
                    Arrays.asList(Cause.REVERT.word(), to, within, keys),
                    new Revert(reader.at(Points.seq(reader, to, terminal)), within, keys));
        }
    }

    @Override
    protected int report(Outcome outcome, Terminal terminal) throws IOException {
        terminal.say(!(outcome.last() instanceof Result.Absent) ? "reverted, as seq " + outcome.seq() : "nothing has changed since then");
        return super.report(outcome, terminal);
    }
}
