package dev.foldlog.cli.write;

import dev.foldlog.Answer;
import dev.foldlog.Applied;
import dev.foldlog.Step;
import dev.foldlog.cli.terminal.Terminal;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
        name = "delete",
        description = "Remove a record. Its history stays.",
        footer = "  foldlog delete mail.json -c items m1")
public final class DeleteCommand extends RecordCommand {
    @Override
    protected Step step(Terminal terminal) {
        return steps().deleteIfPresent(key);
    }

    @Override
    protected boolean createsStore() {
        return false;
    }

    @Override
    protected int report(Applied applied, Terminal terminal) throws IOException {
        if (applied.last(Answer.class) instanceof Answer.NotThere) {
            terminal.say("there is no record " + collection.describe(key) + ", so nothing was deleted");
        }
        return super.report(applied, terminal);
    }
}
