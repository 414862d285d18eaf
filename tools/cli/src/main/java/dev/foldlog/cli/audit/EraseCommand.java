package dev.foldlog.cli.audit;

import dev.foldlog.Erased;
import dev.foldlog.cli.command.CollectionOption;
import dev.foldlog.cli.command.WriteCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.cli.terminal.Visible;
import dev.foldlog.internal.api.store.Custody;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.projector.document.Document;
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
    protected boolean showsProgress() {
        return true;
    }

    @Override
    public int run(Terminal terminal) throws IOException {
        terminal.requireYes(yes, "destroys " + Document.describe(collection.pointer(), key) + " with all its history");
        try (OpenStore store = openExisting(terminal)) {
            Erased erased = Custody.erase(store, collection.pointer(), key);
            terminal.say("erased the record from " + Visible.count(erased.seqs().size(), "transaction"));
            erased.rewrittenCopies().forEach(copy -> terminal.say("took it out of " + copy));
            erased.deletedCopies().forEach(copy -> terminal.say("deleted " + copy + ", which could not be parsed"));
            erased.notReached().forEach(aside -> terminal.say(Custody.notReached(aside)));
            terminal.say(
                    "this does not reach backups, other copies, freed disk blocks, other records that mention it, or actors and notes");
        }
        return 0;
    }
}
