package dev.foldlog.cli.audit;

import dev.foldlog.Answer;
import dev.foldlog.Applied;
import dev.foldlog.Step;
import dev.foldlog.Store;
import dev.foldlog.cli.command.CollectionOption;
import dev.foldlog.cli.command.Points;
import dev.foldlog.cli.command.RequestCommand;
import dev.foldlog.cli.terminal.Terminal;
import java.io.IOException;
import java.util.ArrayList;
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
    protected Step step(Terminal terminal) {
        try (Store store = openReadOnly(terminal)) {
            return Step.revert(Points.seq(store, to, terminal), to, collection.given(), keys);
        }
    }

    @Override
    protected int report(Applied applied, Terminal terminal) throws IOException {
        terminal.say(
                applied.last(Answer.class) instanceof Answer.NotThere
                        ? "nothing has changed since then"
                        : "reverted, as seq " + applied.seq());
        return super.report(applied, terminal);
    }
}
