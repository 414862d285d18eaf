package dev.foldlog.cli.write;

import dev.foldlog.internal.writer.operation.Result;

import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.internal.writer.operation.Delete;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.request.Outcome;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
        name = "delete",
        description = "Remove a record. Its history stays.",
        footer = "  foldlog delete mail.json -c items m1")
public final class DeleteCommand extends RecordCommand {
    @Override
    protected Operation operation(Terminal terminal) {
        return new Delete(target(), true);
    }

    @Override
    protected boolean createsStore() {
        return false;
    }

    @Override
    protected int report(Outcome outcome, Terminal terminal) throws IOException {
        if (outcome.last() instanceof Result.Absent) {
            terminal.say(target().notFound().getMessage() + ", so nothing was deleted");
        }
        return super.report(outcome, terminal);
    }
}
