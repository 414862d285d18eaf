package dev.foldlog.cli.operate;

import dev.foldlog.Maintenance;
import dev.foldlog.cli.command.WriteCommand;
import dev.foldlog.cli.terminal.Terminal;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "repair",
        description = "Mend a damaged log from all that is left. Damaged bytes are kept, and the gap is recorded.",
        footer = {"  foldlog repair mail.json --dry-run", "  foldlog repair mail.json"})
public final class RepairCommand extends WriteCommand {
    @Option(names = "--dry-run", description = "Only show what would be done.")
    boolean dryRun;

    @Option(names = "--yes", description = "Do not ask at a terminal.")
    boolean yes;

    @Override
    public int run(Terminal terminal) throws IOException {
        List<String> plan = Maintenance.planRepair(file, options(terminal));
        plan.forEach(terminal::print);
        terminal.flush();
        if (plan.isEmpty()) {
            terminal.say(file + " needs no repair");
        } else if (dryRun || (!yes && terminal.personTypes() && !terminal.agrees("Repair " + file + " so?"))) {
            terminal.say("nothing was changed");
        } else {
            Maintenance.repair(file, options(terminal)).stream()
                    .filter(step -> !plan.contains(step))
                    .forEach(terminal::print);
            terminal.say("repaired " + file);
        }
        return 0;
    }
}
