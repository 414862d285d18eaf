package dev.foldlog.cli;

import dev.foldlog.cli.audit.AnchorCommand;
import dev.foldlog.cli.audit.BackupCommand;
import dev.foldlog.cli.audit.DiffCommand;
import dev.foldlog.cli.audit.EraseCommand;
import dev.foldlog.cli.audit.PruneCommand;
import dev.foldlog.cli.audit.RestoreCommand;
import dev.foldlog.cli.audit.RevertCommand;
import dev.foldlog.cli.command.RequestCommand;
import dev.foldlog.cli.command.Subcommand;
import dev.foldlog.cli.operate.CompactCommand;
import dev.foldlog.cli.operate.ConflictsCommand;
import dev.foldlog.cli.operate.EditCommand;
import dev.foldlog.cli.operate.InitCommand;
import dev.foldlog.cli.operate.LockCommand;
import dev.foldlog.cli.operate.ProbeCommand;
import dev.foldlog.cli.operate.RepairCommand;
import dev.foldlog.cli.operate.ServeCommand;
import dev.foldlog.cli.operate.UnlockCommand;
import dev.foldlog.cli.queue.AckCommand;
import dev.foldlog.cli.queue.ClaimCommand;
import dev.foldlog.cli.queue.EnqueueCommand;
import dev.foldlog.cli.queue.ExtendCommand;
import dev.foldlog.cli.queue.NackCommand;
import dev.foldlog.cli.queue.QueueCommand;
import dev.foldlog.cli.queue.WorkCommand;
import dev.foldlog.cli.read.ExportCommand;
import dev.foldlog.cli.read.GetCommand;
import dev.foldlog.cli.read.ListCommand;
import dev.foldlog.cli.read.LogCommand;
import dev.foldlog.cli.read.RebuildCommand;
import dev.foldlog.cli.read.StatusCommand;
import dev.foldlog.cli.read.VerifyCommand;
import dev.foldlog.cli.write.DeleteCommand;
import dev.foldlog.cli.write.IncrementCommand;
import dev.foldlog.cli.write.MergeCommand;
import dev.foldlog.cli.write.PatchCommand;
import dev.foldlog.cli.write.PipeCommand;
import dev.foldlog.cli.write.PutCommand;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The list of commands. Only the one that was asked for is described to picocli, which keeps a start short. */
final class Commands {
    private static final List<Class<? extends Subcommand>> ALL = List.of(
            InitCommand.class,
            PutCommand.class,
            MergeCommand.class,
            PatchCommand.class,
            IncrementCommand.class,
            DeleteCommand.class,
            GetCommand.class,
            ListCommand.class,
            ExportCommand.class,
            PipeCommand.class,
            CompactCommand.class,
            StatusCommand.class,
            EnqueueCommand.class,
            ClaimCommand.class,
            AckCommand.class,
            NackCommand.class,
            ExtendCommand.class,
            QueueCommand.class,
            WorkCommand.class,
            EditCommand.class,
            LockCommand.class,
            UnlockCommand.class,
            ConflictsCommand.class,
            LogCommand.class,
            DiffCommand.class,
            RevertCommand.class,
            AnchorCommand.class,
            VerifyCommand.class,
            BackupCommand.class,
            RebuildCommand.class,
            RestoreCommand.class,
            PruneCommand.class,
            EraseCommand.class,
            RepairCommand.class,
            ServeCommand.class,
            ProbeCommand.class);

    @Command(
            name = "foldlog",
            customSynopsis = "foldlog COMMAND FILE [options] [arguments]",
            usageHelpWidth = 100,
            description = "Many processes write one JSON or TDL file, and nothing is lost.",
            commandListHeading = "%nCommands:%n",
            footer = {
                "%nRun `foldlog COMMAND --help` for its options and examples.",
                "%nExit codes: 0 done, 1 the system refused, 2 bad input, 3 not found, 4 conflict, 5 locked,",
                "6 damaged."
            })
    static final class Root {}

    private Commands() {}

    /** Returns the parser of one command, or null if there is none of that name. */
    static @Nullable CommandLine named(String name) {
        Class<? extends Subcommand> command = find(name);
        return command == null ? null : configured(new CommandLine(command).setCommandName("foldlog " + name));
    }

    static boolean alwaysWrites(String name) {
        Class<? extends Subcommand> command = find(name);
        return command != null && (RequestCommand.class.isAssignableFrom(command) || command == PipeCommand.class);
    }

    private static @Nullable Class<? extends Subcommand> find(String name) {
        for (Class<? extends Subcommand> command : ALL) {
            if (command.getSimpleName().toLowerCase(Locale.ROOT).equals(name + "command")) {
                return command;
            }
        }
        return null;
    }

    static CommandLine all() {
        CommandLine root = new CommandLine(new Root());
        ALL.forEach(root::addSubcommand);
        return configured(root);
    }

    /**
     * Makes picocli take arguments literally: {@code @path} is not expanded, and {@code -abc} is not split into
     * options.
     */
    private static CommandLine configured(CommandLine parser) {
        return parser.setExpandAtFiles(false)
                .setPosixClusteredShortOptionsAllowed(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setInterpolateVariables(false);
    }
}
