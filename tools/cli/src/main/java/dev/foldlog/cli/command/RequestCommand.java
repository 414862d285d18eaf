package dev.foldlog.cli.command;

import dev.foldlog.Applied;
import dev.foldlog.Step;
import dev.foldlog.Store;
import dev.foldlog.WriteOptions;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.protocol.Reply;
import dev.foldlog.protocol.ReplyWriter;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that makes one request. */
public abstract class RequestCommand extends WriteCommand {
    @Option(
            names = "--id",
            order = 52,
            paramLabel = "ID",
            description =
                    "Makes the request safe to repeat: for 24 hours, the same id writes nothing more. Another request with that id is refused.")
    @Nullable
    String id;

    @Option(
            names = "--json",
            order = 60,
            description = "Print the reply, with its seq, as JSON. A claim prints its items in any case.")
    protected boolean json;

    /**
     * Turns the arguments into the request's step. This runs before the store is opened, so that bad input creates
     * nothing.
     */
    protected abstract Step step(Terminal terminal) throws IOException;

    protected Applied send(Store store, WriteOptions options, Step step) {
        return store.apply(options, List.of(step));
    }

    protected boolean createsStore() {
        return true;
    }

    /** Prints the outcome, and returns the exit code. */
    protected int report(Applied applied, Terminal terminal) throws IOException {
        if (json) {
            print(out -> out.written(applied), terminal);
        }
        return 0;
    }

    protected static void print(Reply reply, Terminal terminal) throws IOException {
        ReplyWriter writer = new ReplyWriter(terminal.out());
        writer.line(reply);
        writer.flush();
    }

    @Override
    public final int run(Terminal terminal) throws IOException {
        Step step = step(terminal);
        WriteOptions options = id == null
                ? WriteOptions.none()
                : WriteOptions.none().requestId(Limits.checkText("the request id", id));
        try (Store store = createsStore() ? open(terminal) : openExisting(terminal)) {
            return report(send(store, options, step), terminal);
        }
    }
}
