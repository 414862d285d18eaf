package dev.foldlog.cli.audit;

import dev.foldlog.cli.command.Points;
import dev.foldlog.cli.command.ReadCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.projector.diff.Diff;
import dev.foldlog.internal.projector.state.View;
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
    protected void read(StoreReader reader, Terminal terminal) {
        View before = Points.view(reader, from, terminal);
        View after = Points.view(reader, to, terminal);
        if (json) {
            Json patch = Json.array();
            Diff.between(before, after, step -> patch.elements().add(step.asPatch()));
            terminal.print(patch);
            return;
        }
        Diff.between(before, after, step -> {
            if (step.before() != null) {
                terminal.print("- " + step.place() + ": " + step.before(), RED);
            }
            if (step.after() != null) {
                terminal.print("+ " + step.place() + ": " + step.after(), GREEN);
            }
        });
    }
}
