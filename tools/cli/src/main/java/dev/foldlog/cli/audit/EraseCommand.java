package dev.foldlog.cli.audit;

import dev.foldlog.Erased;
import dev.foldlog.Store;
import dev.foldlog.cli.command.CollectionOption;
import dev.foldlog.cli.command.WriteCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.cli.terminal.Visible;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "erase",
        description = "Delete a record, and destroy its key and values in all history. Anchors stay valid.",
        footer = "  foldlog erase users.json -c users u42 --yes")
public final class EraseCommand extends WriteCommand {
    @Parameters(index = "1", paramLabel = "KEY", description = "The record's key.")
    String key;

    @Mixin
    CollectionOption collection;

    @Option(names = "--yes", description = "Do not ask.")
    boolean yes;

    @Override
    public int run(Terminal terminal) throws IOException {
        terminal.requireYes(yes, "destroys " + collection.describe(key) + " with all its history");
        try (Store store = openWithProgress(terminal)) {
            Erased erased = store.erase(collection.name(), key);
            terminal.say("erased the record from " + Visible.count(erased.seqs().size(), "transaction"));
            erased.rewrittenCopies().forEach(copy -> terminal.say("took it out of " + copy));
            erased.deletedCopies().forEach(copy -> terminal.say("deleted " + copy + ", which could not be parsed"));
            erased.warnings().forEach(terminal::say);
            terminal.say(
                    "this does not reach backups, other copies, freed disk blocks, other records that mention it, or actors and notes");
        }
        return 0;
    }
}
