package dev.foldlog.cli.operate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.Maintenance;
import dev.foldlog.cli.command.Subcommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.error.DamagedException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonValidator;
import dev.foldlog.internal.log.disk.Disk;
import java.io.BufferedWriter;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "probe",
        description = "Race real processes on a filesystem, and count the writes that survive.",
        footer = {"  foldlog probe", "  foldlog probe /mnt/shared --processes 20 --writes 100"})
public final class ProbeCommand extends Subcommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "DIR",
            description = "Where to race. The default is the current directory. Nothing is left there.")
    Path directory = Path.of("");

    @Option(names = "--processes", paramLabel = "N", description = "How many writers. The default is 10.")
    int processes = 10;

    @Option(names = "--writes", paramLabel = "N", description = "How many writes each makes. The default is 30.")
    int writes = 30;

    @Override
    public int run(Terminal terminal) throws IOException, InterruptedException {
        if (processes < 1 || processes > 200 || writes < 1) {
            throw new InvalidInputException("give from 1 to 200 processes, and at least 1 write");
        }
        if (!Files.isDirectory(directory)) {
            throw new NotFoundException("there is no directory " + directory);
        }
        Path arena = Files.createTempDirectory(directory.toAbsolutePath(), "foldlog-probe-");
        try {
            Path file = arena.resolve("probe.json");
            Maintenance.checkPlace(file);
            race(file);
            long survived = Json.of(JsonValidator.compact(file.toString(), Files.readAllBytes(file), Limits.NESTING))
                    .members()
                    .size();
            long made = (long) processes * writes;
            terminal.print(survived + " of " + made + " writes survived");
            if (survived != made) {
                throw new DamagedException(
                        "writes were lost in " + directory.toAbsolutePath() + "; keep no store on this filesystem");
            }
            return 0;
        } finally {
            Disk.deleteTree(arena);
        }
    }

    private void race(Path file) throws IOException, InterruptedException {
        List<Process> writers = new ArrayList<>();
        try {
            for (int i = 0; i < processes; i++) {
                writers.add(new ProcessBuilder(foldlog("pipe", file.toString()))
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start());
            }
            // Each round gives every writer one write, and waits for all the replies.
            for (int round = 0; round < writes; round++) {
                for (int i = 0; i < processes; i++) {
                    BufferedWriter requests = writers.get(i).outputWriter(UTF_8);
                    requests.write("{\"op\":\"put\",\"key\":\"" + i + "-" + round + "\",\"value\":true}\n");
                    requests.flush();
                }
                for (Process writer : writers) {
                    String reply = writer.inputReader(UTF_8).readLine();
                    if (reply == null || !reply.startsWith("{\"ok\":true")) {
                        throw new StoreIoException("a writer " + (reply == null ? "stopped" : "got " + reply));
                    }
                }
            }
            for (Process writer : writers) {
                writer.getOutputStream().close();
            }
            for (Process writer : writers) {
                writer.waitFor();
            }
        } finally {
            for (Process writer : writers) {
                writer.destroyForcibly().waitFor();
            }
        }
    }

    /** Builds the command line that starts another foldlog process, with this process's JVM, options and class path. */
    private static List<String> foldlog(String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.removeIf(option -> option.startsWith("-Dfoldlog.terminals") || option.startsWith("-agentlib"));
        String classPath = System.getProperty("java.class.path");
        boolean oneJar = classPath.endsWith(".jar") && !classPath.contains(File.pathSeparator);
        command.addAll(oneJar ? List.of("-jar", classPath) : List.of("-cp", classPath, "dev.foldlog.cli.Main"));
        command.addAll(List.of(arguments));
        return command;
    }
}
