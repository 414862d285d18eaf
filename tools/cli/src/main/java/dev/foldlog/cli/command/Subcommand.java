package dev.foldlog.cli.command;

import dev.foldlog.cli.terminal.Terminal;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** One command. picocli fills in its fields, and then it runs. */
@Command(
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = "%nExamples:%n",
        parameterListHeading = "%n",
        usageHelpWidth = 100)
public abstract class Subcommand {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            order = 99,
            description = "Show this help.")
    boolean help;

    @Option(names = "--debug", order = 98, description = "Show the stack trace of an error.")
    public boolean debug;

    /** Returns the exit code. */
    public abstract int run(Terminal terminal) throws IOException, InterruptedException;
}
