package dev.foldlog.internal.log.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Gives a POSIX ACL to directories and to files that exist already. Java has no call that reads or sets one, so this
 * runs the system's {@code getfacl} and {@code setfacl}, and does nothing where they are not installed. New files get
 * theirs from the {@link AccessTemplate}, which needs neither.
 */
final class AccessList {
    /**
     * Where the programs are looked for. The PATH is not used, because it would let the environment choose what an
     * application that embeds foldlog runs.
     */
    private static final List<String> PROGRAM_DIRECTORIES = List.of("/usr/bin", "/bin");

    private AccessList() {}

    /** Returns whether either path has an ACL, or a default ACL for the files that are created in it. */
    static boolean isOnEither(Path one, Path other) {
        return !run("getfacl", "--skip-base", "--", one.toString(), other.toString())
                .isEmpty();
    }

    /**
     * Gives the ACL of {@code model}, or its lack of one, to {@code root} and everything below. Files that this user
     * does not own stay as they are.
     */
    static void copyToTree(Path model, Path root) {
        List<String> entries =
                run("getfacl", "--omit-header", "--numeric", "--no-effective", "--access", "--", model.toString())
                        .stream()
                        .map(AccessList::forTree)
                        .toList();
        if (entries.isEmpty()) {
            return;
        }
        List<String> wanted = new ArrayList<>(entries);
        if (entries.stream().anyMatch(entry -> entry.startsWith("mask:"))) {
            entries.forEach(entry -> wanted.add("default:" + entry));
        }
        run(
                "setfacl",
                "--recursive",
                "--physical",
                "--remove-default",
                "--set",
                String.join(",", wanted),
                "--",
                root.toString());
    }

    /**
     * Adapts an entry of a file's ACL to a tree. Whoever may read the file may enter the directories, which {@code X}
     * grants. The owner may always write.
     */
    private static String forTree(String entry) {
        if (entry.startsWith("user::")) {
            return "user::rwX";
        }
        String readWrite = entry.substring(0, entry.length() - 1);
        return readWrite + (readWrite.charAt(readWrite.length() - 2) == 'r' ? "X" : "-");
    }

    /** Returns the lines that a program prints, or none if it cannot be run. */
    private static List<String> run(String program, String... arguments) {
        Optional<File> installed = PROGRAM_DIRECTORIES.stream()
                .map(directory -> new File(directory, program))
                .filter(File::canExecute)
                .findFirst();
        if (installed.isEmpty()) {
            return List.of();
        }
        ProcessBuilder builder = new ProcessBuilder(installed.get().getPath());
        builder.command().addAll(List.of(arguments));
        // POSIXLY_CORRECT would turn the long options off.
        builder.environment().clear();
        try {
            Process process =
                    builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
            process.getOutputStream().close();
            try (BufferedReader out = process.inputReader(UTF_8)) {
                List<String> lines = out.lines().filter(line -> !line.isEmpty()).toList();
                process.onExit().join();
                return lines;
            }
        } catch (IOException mayNotStartPrograms) {
            return List.of();
        }
    }
}
