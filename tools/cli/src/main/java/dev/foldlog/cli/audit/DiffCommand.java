package dev.foldlog.cli.audit;

import dev.foldlog.Snapshot;
import dev.foldlog.Store;
import dev.foldlog.cli.command.Points;
import dev.foldlog.cli.command.ReadCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.internal.format.json.Json;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "diff",
        description = "Show what changed between two points, field by field.",
        footer = {"  foldlog diff mail.json 2h", "  foldlog diff mail.json 10 20 --json"})
public final class DiffCommand extends ReadCommand {
    private static final int RED = 31;
    private static final int GREEN = 32;

    @Parameters(index = "1", paramLabel = "POINT", description = "From: " + Points.HELP + ".")
    String from;

    @Parameters(index = "2", arity = "0..1", paramLabel = "POINT", description = "To. The default is now.")
    @Nullable
    String to;

    @Option(names = "--json", description = "Print an RFC 6902 patch of the whole document.")
    boolean json;

    @Override
    protected void read(Store store, Terminal terminal) {
        Snapshot before = Points.snapshot(store, from, terminal);
        Snapshot after = Points.snapshot(store, to, terminal);
        if (json) {
            Json patch = Json.array();
            before.diffTo(after, (place, difference) -> patch.elements().add(Json.literal(difference.asPatchStep())));
            terminal.print(patch);
            return;
        }
        before.diffTo(after, (place, difference) -> {
            difference.before().ifPresent(value -> terminal.print("- " + place + ": " + value, RED));
            difference.after().ifPresent(value -> terminal.print("+ " + place + ": " + value, GREEN));
        });
    }
}
