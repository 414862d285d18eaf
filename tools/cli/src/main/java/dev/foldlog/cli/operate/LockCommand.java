package dev.foldlog.cli.operate;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.cli.terminal.Terminal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "lock",
        description = "Run a command under FILE.lock, and take in what it does to the file.",
        footer = {
            "  foldlog lock mail.json --name cleanup -- node cleanup.js",
            "  foldlog lock .punkcheck --name installer --timeout 600 -- tclsh make.tcl"
        })
public final class LockCommand extends JobCommand {

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "COMMAND",
            description = "What to run, after --. Its exit code is passed on, or 4 if a change of its is held back.")
    List<String> command;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "What waiters are told. The default is the command's name.")
    @Nullable
    String name;

    @Override
    public int run(Terminal terminal) throws InterruptedException {
        return runJob(requireNonNullElse(name, command.get(0)), command, terminal);
    }
}
