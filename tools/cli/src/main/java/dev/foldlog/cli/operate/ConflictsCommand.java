package dev.foldlog.cli.operate;

import dev.foldlog.Conflict;
import dev.foldlog.Conflicts;
import dev.foldlog.Store;
import dev.foldlog.cli.command.CollectionOption;
import dev.foldlog.cli.command.WriteCommand;
import dev.foldlog.cli.terminal.Table;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.cli.terminal.Visible;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.protocol.Descriptions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "conflicts",
        description = "List what outside edits wanted and did not get, or settle it.",
        footer = {
            "  foldlog conflicts mail.json",
            "  foldlog conflicts mail.json --accept m1",
            "  foldlog conflicts mail.json --dismiss"
        })
public final class ConflictsCommand extends WriteCommand {
    @Parameters(index = "1..*", paramLabel = "KEY", description = "Only these records. The default is all.")
    List<String> keys = new ArrayList<>();

    @Mixin
    CollectionOption collection;

    @Option(names = "--accept", description = "Give the edit its way.")
    boolean accept;

    @Option(names = "--dismiss", description = "Leave the records as they are.")
    boolean dismiss;

    @Option(names = "--json", description = "Print JSON Lines, even at a terminal.")
    boolean json;

    @Override
    public int run(Terminal terminal) {
        if (accept && dismiss) {
            throw new InvalidInputException("give --accept or --dismiss, not both");
        }

        String name = collection.given();
        Function<Store, Conflicts> selected = store -> store.openConflicts(name, keys.toArray(String[]::new));
        if (!accept && !dismiss) {
            list(selected, terminal);
            return 0;
        }
        try (Store store = openExisting(terminal)) {
            long settled = accept
                    ? selected.apply(store).accept()
                    : selected.apply(store).dismiss();
            if (settled == 0 && !keys.isEmpty()) {
                throw new NotFoundException("there is no open conflict about " + JsonText.quoted(keys.get(0)));
            }
            terminal.say((accept ? "accepted " : "dismissed ") + Visible.count(settled, "conflict"));
        }
        return 0;
    }

    private void list(Function<Store, Conflicts> selected, Terminal terminal) {
        try (Store store = openReadOnly(terminal)) {
            List<Conflict> conflicts = selected.apply(store).stream().toList();
            if (json || !terminal.personReads() || conflicts.isEmpty()) {
                conflicts.forEach(conflict -> terminal.print(Descriptions.of(conflict)));
                return;
            }
            try (Table table = new Table(terminal, "COLLECTION", "KEY", "FIELDS", "WANTED", "REASON")) {
                conflicts.forEach(conflict -> table.row(
                        conflict.collection(),
                        conflict.key(),
                        conflict.fields().isEmpty() ? "(all)" : String.join(" ", conflict.fields()),
                        conflict.wanted().orElse("(deleted)"),
                        conflict.reason()));
            }
            terminal.flush();
            terminal.say("to accept " + (conflicts.size() == 1 ? "it" : "the first") + ", run `"
                    + conflicts.get(0).acceptCommand() + "`");
        }
    }
}
