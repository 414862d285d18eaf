package dev.foldlog.cli.command;

import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.internal.api.protocol.ReplyWriter;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.request.Outcome;
import dev.foldlog.internal.writer.request.Request;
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

    /** Reads the arguments. This comes before the store is opened, so that bad input creates nothing. */
    protected abstract Operation operation(Terminal terminal) throws IOException;

    protected Outcome send(OpenStore store, Request request) {
        return store.write(request);
    }

    protected boolean createsStore() {
        return true;
    }

    /** Says what there is to say of the outcome, and returns the exit code. */
    protected int report(Outcome outcome, Terminal terminal) throws IOException {
        if (json) {
            ReplyWriter reply = new ReplyWriter(terminal.out());
            reply.line(out -> out.written(outcome));
            reply.flush();
        }
        return 0;
    }

    @Override
    public final int run(Terminal terminal) throws IOException {
        Request request =
                new Request(List.of(operation(terminal)), settings(terminal).origin(), id);
        try (OpenStore store = createsStore() ? open(terminal) : openExisting(terminal)) {
            return report(send(store, request), terminal);
        }
    }
}
