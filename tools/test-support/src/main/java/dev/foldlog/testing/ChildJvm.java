package dev.foldlog.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A real process that runs a class of the test's own classpath. Closing it kills it. */
public final class ChildJvm implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(Long.getLong("foldlog.childMinutes", 3));

    private final Process process;
    private final BufferedReader out;
    private final Path errors;

    private ChildJvm(List<String> command) {
        try {
            errors = Files.createTempFile("foldlog-child", ".err");
            process = new ProcessBuilder(command).redirectError(errors.toFile()).start();
            out = process.inputReader(UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static ChildJvm start(Class<?> main, Object... arguments) {
        return startUnder(List.of(), List.of(), main, arguments);
    }

    /** Starts it through a wrapper such as {@code strace}, and with more JVM options. */
    public static ChildJvm startUnder(
            List<String> wrapper, List<String> jvmOptions, Class<?> main, Object... arguments) {
        return startUnder(wrapper, jvmOptions, main.getName(), arguments);
    }

    /** Starts a class by its name, or a source file by its path. */
    public static ChildJvm startUnder(List<String> wrapper, List<String> jvmOptions, String main, Object... arguments) {
        List<String> command = new ArrayList<>(wrapper);
        command.addAll(java());
        command.addAll(jvmOptions);
        command.addAll(ClassArchive.OPTIONS);
        command.add(main);
        Arrays.stream(arguments).map(String::valueOf).forEach(command::add);
        return new ChildJvm(command);
    }

    static List<String> java() {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
                "--add-exports=java.base/sun.nio.ch=ALL-UNNAMED",
                "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED",
                "-Dsun.misc.unsafe.memory.access=allow",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Xshare:auto");
    }

    /** Runs {@code count} children at once, and returns what each printed. Each must exit with 0. */
    public static List<String> race(int count, IntFunction<ChildJvm> starter) {
        List<ChildJvm> children = IntStream.range(0, count).mapToObj(starter).toList();
        try {
            // Each child says when it is ready and waits for a line, so that they really start together.
            children.forEach(ChildJvm::readLine);
            children.forEach(child -> child.send("go"));
            return children.stream().map(ChildJvm::finish).toList();
        } finally {
            children.forEach(ChildJvm::close);
        }
    }

    /** The child's half of {@link #race}. */
    public static void awaitStart() throws IOException {
        System.out.println("ready");
        awaitLine();
    }

    /** Blocks a child until its parent sends a line, and ends it if the parent is gone. */
    public static void awaitLine() throws IOException {
        for (int next = System.in.read(); next != '\n'; next = System.in.read()) {
            if (next < 0) {
                Runtime.getRuntime().halt(1);
            }
        }
    }

    public long pid() {
        return process.pid();
    }

    public Process process() {
        return process;
    }

    public void send(String line) {
        try {
            process.getOutputStream().write((line + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
        } catch (IOException e) {
            throw new UncheckedIOException(errors(), e);
        }
    }

    public String readLine() {
        try {
            String line = out.readLine();
            if (line == null) {
                throw new AssertionError("the child ended early: " + errors());
            }
            return line;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for an exit with 0, and returns the rest of the output. */
    public String finish() {
        CompletableFuture<String> rest = CompletableFuture.supplyAsync(
                () -> out.lines().collect(Collectors.joining("\n")), task -> new Thread(task).start());
        if (awaitExit() != 0) {
            throw new AssertionError("the child exited with " + process.exitValue() + ": " + errors());
        }
        return rest.join();
    }

    public int awaitExit() {
        return process.onExit()
                .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join()
                .exitValue();
    }

    /** Sends a signal by name, such as {@code STOP}. */
    public void signal(String name) {
        if (!Programs.succeeds("sh", "-c", "kill -" + name + " " + pid()) && process.isAlive()) {
            throw new AssertionError("cannot send SIG" + name);
        }
    }

    /** Sends SIGKILL, and waits until the process is gone. What it printed can still be read. */
    public void kill() {
        process.toHandle().destroyForcibly();
        awaitExit();
    }

    public String errors() {
        try {
            return Files.readString(errors);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
        awaitExit();
        errors.toFile().delete();
    }
}
