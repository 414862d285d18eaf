package dev.foldlog.cli.operate;

import dev.foldlog.Store;
import dev.foldlog.cli.command.CollectionOption;
import dev.foldlog.cli.command.Shutdown;
import dev.foldlog.cli.command.WriteCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.server.Served;
import dev.foldlog.server.Server;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = "Serve the store and its history page on this machine. The first line printed is the URL.",
        footer = {"  foldlog serve mail.json", "  foldlog serve mail.backup --read-only --port 8080"})
public final class ServeCommand extends WriteCommand {
    @Mixin
    CollectionOption collection;

    @Option(names = "--port", paramLabel = "N", description = "The default is any that is free.")
    int port;

    @Option(names = "--read-only", description = "Refuse writes, and create nothing. FILE may then be a backup.")
    boolean readOnly;

    @Override
    public int run(Terminal terminal) {
        if (port < 0 || port > 65_535) {
            throw new InvalidInputException("a port is from 0 to 65535");
        }
        try (Shutdown signal = Shutdown.graceful(Duration.ofMinutes(1));
                Store store = readOnly ? openReadOnly(terminal) : open(terminal);
                Server server = new Server(new Served(store, readOnly, collection.name(), terminal::warn), port)) {
            terminal.print(server.url());
            terminal.flush();
            signal.await();
        }
        return 0;
    }
}
