package dev.foldlog.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.foldlog.cli.command.Decoding;
import dev.foldlog.cli.command.Shutdown;
import dev.foldlog.cli.command.Subcommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.error.FoldlogException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.threads.Threads;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.log.segment.ChronicleRuntime;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine;

/** Runs one command, and turns whatever goes wrong into a line or two and an exit code. */
public final class Main {
    /** What a shell reports for a program that wrote to a closed pipe. */
    private static final int CLOSED_PIPE = 141;

    private Main() {}

    public static void main(String[] arguments) throws IOException {
        // picocli would load converters for JDBC, time and NIO types by reflection on every start.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        System.setProperty("picocli.disable.closures", "true");
        // Chronicle makes a date format as it starts, which would load the names of a thousand locales. No output uses
        // one.
        System.setProperty("java.locale.providers", "SPI");
        if (Boolean.getBoolean("foldlog.rehearse")) {
            Rehearsal.run();
        }
        Terminal terminal = Terminal.ofProcess();
        try {
            Decoding.requireDecoded(arguments);
        } catch (InvalidInputException e) {
            terminal.say(e.getMessage());
            System.exit(e.exitCode());
        }
        // Loading Chronicle takes as long as all else before a write. It fails noisily if the JVM exits meanwhile.
        Thread loader = Threads.daemon("foldlog-loader", ChronicleRuntime::load);
        if (arguments.length > 0 && Commands.alwaysWrites(arguments[0]) && !Decoding.lostWorkingDirectory()) {
            loader.start();
        }
        int exitCode = run(terminal, arguments);
        Threads.join(loader);
        Shutdown.exit(exitCode);
    }

    public static int run(Terminal terminal, String... arguments) {
        String name = arguments.length == 0 ? "help" : arguments[0];
        if (name.equals("--version") || name.equals("-V")) {
            terminal.print("foldlog "
                    + requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(not packaged)"));
            terminal.flush();
            return 0;
        }
        if (name.equals("help") || name.equals("--help") || name.equals("-h")) {
            if (arguments.length > 1 && !arguments[1].startsWith("-")) {
                return run(terminal, arguments[1], "--help");
            }
            CommandLine all = Commands.all();
            return arguments.length == 0 ? usage(all, terminal.errors(), 2) : usage(all, terminal.out(), 0);
        }
        CommandLine parser = Commands.named(name);
        try {
            if (parser == null) {
                Commands.all().parseArgs(name);
            } else if (Decoding.lostWorkingDirectory()) {
                parser.registerConverter(Path.class, Decoding::absolutePath);
            }
            if (parser == null
                    || parser.parseArgs(Arrays.copyOfRange(arguments, 1, arguments.length))
                            .isUsageHelpRequested()) {
                return usage(parser == null ? Commands.all() : parser, terminal.out(), 0);
            }
        } catch (CommandLine.ParameterException e) {
            terminal.say(
                    parser == null
                            ? "there is no command " + JsonText.quoted(name) + suggestion(e) + "; see `foldlog --help`"
                            : e.getMessage() + "; see `foldlog " + name + " --help`");
            return 2;
        }
        return run(terminal, parser.<Subcommand>getCommand());
    }

    private static int run(Terminal terminal, Subcommand command) {
        try {
            try {
                return command.run(terminal);
            } finally {
                terminal.flush();
            }
        } catch (IOException | InterruptedException | RuntimeException | VirtualMachineError | LinkageError e) {
            Throwable cause = e instanceof UncheckedIOException ? e.getCause() : e;
            if (cause instanceof IOException && "Broken pipe".equals(cause.getMessage())) {
                return CLOSED_PIPE;
            }
            FoldlogException problem = explain(requireNonNull(cause));
            terminal.say(problem.commandLineMessage());
            if (command.debug) {
                e.printStackTrace(terminal.errors());
            }
            return problem.exitCode();
        }
    }

    private static FoldlogException explain(Throwable failure) {
        if (failure instanceof FoldlogException known) {
            return known;
        }
        if (failure instanceof IOException refusal) {
            return new StoreIoException("go on", refusal);
        }
        // Java's own management classes, which Chronicle uses, do not load without a working directory.
        if (failure instanceof LinkageError && Decoding.lostWorkingDirectory()) {
            return Decoding.workingDirectoryRefusal();
        }
        if (failure instanceof UnsatisfiedLinkError
                || failure.getCause() instanceof UnsatisfiedLinkError
                || failure instanceof ExceptionInInitializerError) {
            return new StoreIoException("cannot load a native library, which is unpacked into the temporary directory ("
                    + failure.getMessage() + "); name another, as in FOLDLOG_JAVA_OPTS=-Djava.io.tmpdir=DIR");
        }
        if (failure instanceof InvalidPathException) {
            return new InvalidInputException("not a path: " + failure.getMessage());
        }
        return new StoreIoException(
                failure instanceof OutOfMemoryError
                        ? "out of memory; allow more, as in FOLDLOG_JAVA_OPTS=-Xmx4g"
                        : "unexpected " + failure + "; --debug shows where");
    }

    private static String suggestion(CommandLine.ParameterException problem) {
        List<String> close = problem instanceof CommandLine.UnmatchedArgumentException unmatched
                ? unmatched.getSuggestions()
                : List.of();
        return close.isEmpty() ? "" : " (did you mean " + close.get(0) + "?)";
    }

    private static int usage(CommandLine parser, OutputStream out, int exitCode) {
        parser.usage(new PrintWriter(out, true, UTF_8), CommandLine.Help.Ansi.OFF);
        return exitCode;
    }
}
