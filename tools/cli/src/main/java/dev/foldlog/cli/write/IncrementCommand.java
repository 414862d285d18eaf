package dev.foldlog.cli.write;

import dev.foldlog.Answer;
import dev.foldlog.Applied;
import dev.foldlog.Step;
import dev.foldlog.cli.terminal.Terminal;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "increment",
        description = "Add to a number, and print the sum. A missing counter starts at 0.",
        footer = {"  foldlog increment mail.json stats /sent", "  foldlog increment stock.json bolts '' -12"})
public final class IncrementCommand extends RecordCommand {
    @Parameters(
            index = "2",
            paramLabel = "POINTER",
            description = "Where the number is in the record, such as /sent; '' if it is the record.")
    String pointer;

    @Parameters(index = "3", paramLabel = "N", arity = "0..1", description = "What to add. The default is 1.")
    String amount = "1";

    @Override
    protected Step step(Terminal terminal) {
        return steps().increment(key, pointer, amount);
    }

    @Override
    protected int report(Applied applied, Terminal terminal) throws IOException {
        if (!json) {
            terminal.print(applied.last(Answer.Total.class).number());
        }
        return super.report(applied, terminal);
    }
}
