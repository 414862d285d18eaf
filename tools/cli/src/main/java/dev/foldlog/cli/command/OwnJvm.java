package dev.foldlog.cli.command;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Builds the command line that starts another foldlog process, with this process's JVM, options and class path. */
public final class OwnJvm {
    private OwnJvm() {}

    public static List<String> command(String... arguments) {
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
