package dev.foldlog.cli.write;

import dev.foldlog.Store;
import dev.foldlog.cli.command.CollectionOption;
import dev.foldlog.cli.command.Shutdown;
import dev.foldlog.cli.command.WriteCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.error.FoldlogException;
import dev.foldlog.protocol.Conversation;
import dev.foldlog.protocol.Pipe;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "pipe",
        description = "Take requests on standard input and reply on standard output, one JSON object a line.",
        footer = {
            "  echo '{\"op\":\"put\",\"key\":\"m1\",\"value\":{\"status\":\"new\"}}' | foldlog pipe mail.json -c items",
            "  foldlog pipe mail.json < requests.jsonl"
        })
public final class PipeCommand extends WriteCommand {
    @Mixin
    CollectionOption collection;

    @Option(names = "--strict", order = 1, description = "Count not_found and conflict as failures in the exit code.")
    boolean strict;

    @Override
    public int run(Terminal terminal) throws IOException, InterruptedException {
        String name = collection.name();
        try (Store store = open(terminal);
                Shutdown onSignal = new Shutdown(store::close)) {
            Optional<FoldlogException> failure = Pipe.serve(
                    new Conversation(store, false, name, () -> false), terminal.in(), terminal.out(), strict);
            failure.ifPresent(first -> terminal.say("a request failed: " + first.commandLineMessage()));
            return failure.map(FoldlogException::exitCode).orElse(0);
        }
    }
}
