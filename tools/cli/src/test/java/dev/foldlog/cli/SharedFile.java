package dev.foldlog.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file of {@link Task}s that foldlog shares with others, with or without a long-running {@code pipe}. */
final class SharedFile implements AutoCloseable {
    enum Setup {
        JSON,
        JSON_WITH_PIPE,
        TDL,
        TDL_WITH_PIPE;

        boolean tdl() {
            return this == TDL || this == TDL_WITH_PIPE;
        }

        boolean piped() {
            return this == JSON_WITH_PIPE || this == TDL_WITH_PIPE;
        }
    }

    static final String PUBLISH = "{'op':'publish'}";

    final Path path;
    private final Setup setup;
    private final String nameField;
    private @Nullable ChildJvm pipe;

    private SharedFile(Path directory, Setup setup, String nameField) {
        this.path = directory.resolve(setup.tdl() ? "db.tdl" : "db.json");
        this.setup = setup;
        this.nameField = nameField;
    }

    /** Adopts the tasks A, B and C, keyed by id. */
    static SharedFile keyed(Path directory, Setup setup, String... initOptions) throws IOException {
        SharedFile file = new SharedFile(directory, setup, "id");
        List<String> options = new ArrayList<>(List.of(initOptions));
        options.add("--key=tasks=" + file.field("id"));
        return file.adopt(file.render(Task.A, Task.B, Task.C), options);
    }

    /** Adopts tasks that have no id. */
    static SharedFile keyless(Path directory, Setup setup, Task... tasks) throws IOException {
        SharedFile file = new SharedFile(directory, setup, "who");
        return file.adopt(file.render(tasks), List.of());
    }

    /** Adopts any text. */
    static SharedFile holding(Path directory, Setup setup, String text, String... initOptions) throws IOException {
        return new SharedFile(directory, setup, "id").adopt(text, List.of(initOptions));
    }

    private SharedFile adopt(String text, List<String> initOptions) throws IOException {
        Files.writeString(path, text);
        ok("init", initOptions.toArray());
        if (setup.piped()) {
            pipe = ChildJvm.start(Main.class, "pipe", path);
            request(PUBLISH);
        }
        return this;
    }

    static void await(String what, Callable<Boolean> condition) throws Exception {
        for (Patience patience = new Patience(Duration.ofSeconds(20)); !condition.call(); Thread.sleep(20)) {
            assertThat(patience.pause()).as(what).isTrue();
        }
    }

    String field(String name) {
        return setup.tdl() ? "-" + name : name;
    }

    /** Returns the text of a file that holds these tasks, one to a line. */
    String render(Task... tasks) {
        String line =
                setup.tdl() ? "tasks -%s %s -text {%s} -n %d\n" : "    {\"%s\": \"%s\", \"text\": \"%s\", \"n\": %d}";
        Stream<String> lines =
                Arrays.stream(tasks).map(task -> line.formatted(nameField, task.id(), task.text(), task.n()));
        return setup.tdl()
                ? lines.collect(joining())
                : lines.collect(joining(",\n", "{\n  \"version\": 1,\n  \"tasks\": [\n", "\n  ]\n}\n"));
    }

    /** Saves as another program would. */
    void save(Task... tasks) throws IOException {
        Files.writeString(path, render(tasks));
    }

    String text() throws IOException {
        return Files.readString(path);
    }

    Run run(String command, Object... arguments) {
        return Run.of(
                Stream.concat(Stream.of(command, path), Stream.of(arguments)).toArray());
    }

    String ok(String command, Object... arguments) {
        Run run = run(command, arguments);
        assertThat(run.exit()).as(run.err()).isZero();
        return run.out();
    }

    /** Sends requests, in which {@code '} stands for {@code "}, to the long-running writer or else to a new one. */
    List<String> request(String... requests) {
        List<String> lines =
                Stream.of(requests).map(line -> line.replace('\'', '"')).toList();
        ChildJvm writer = pipe;
        if (writer == null) {
            return Run.withInput(String.join("\n", lines) + "\n", "pipe", path)
                    .out()
                    .lines()
                    .toList();
        }
        List<String> replies = new ArrayList<>();
        for (String line : lines) {
            writer.send(line);
            replies.add(writer.readLine());
        }
        return replies;
    }

    /** Sends requests that must succeed, publishes, and returns the first reply. */
    String write(String... requests) {
        List<String> replies =
                request(Stream.concat(Stream.of(requests), Stream.of(PUBLISH)).toArray(String[]::new));
        assertThat(replies).hasSize(requests.length + 1).allMatch(reply -> reply.startsWith("{\"ok\":true"));
        return replies.get(0);
    }

    String putRequest(Task task) {
        return "{'op':'put','collection':'tasks','key':'%s','value':%s}".formatted(task.id(), json(task));
    }

    void put(Task task) {
        write(putRequest(task));
    }

    void delete(Task task) {
        write("{'op':'delete','collection':'tasks','key':'%s'}".formatted(task.id()));
    }

    /** Writes without waiting for the file. Only a long-running writer will publish it by itself. */
    void append(Task task) {
        if (pipe == null) {
            ok("put", "-c", "tasks", task.id(), json(task), "--no-publish");
        } else {
            assertThat(request(putRequest(task)).get(0)).startsWith("{\"ok\":true");
        }
    }

    String json(Task task) {
        return (setup.tdl()
                        ? "{\"-%s\":\"%s\",\"-text\":\"%s\",\"-n\":\"%d\"}"
                        : "{\"%s\":\"%s\",\"text\":\"%s\",\"n\":%d}")
                .formatted(nameField, task.id(), task.text(), task.n());
    }

    /** Gives the long-running writer, which publishes within a second, the time to do harm. */
    void idle() throws InterruptedException {
        if (pipe != null) {
            Thread.sleep(1500);
        }
    }

    /** Returns what the long-running writer has printed on standard error. */
    String pipeWarnings() {
        return pipe == null ? "" : pipe.errors();
    }

    List<Task> listed() {
        return Task.in(ok("list", "-c", "tasks"));
    }

    /** Returns the keys of the open conflicts. */
    List<String> conflicts() {
        return Pattern.compile("\"key\":\"([^\"]*)\"")
                .matcher(ok("conflicts"))
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    /** Returns the visible changes after the adoption. */
    List<String> changes() {
        return ok("log")
                .lines()
                .filter(line -> !line.contains("\"op\":\"adopt\""))
                .toList();
    }

    Path logDirectory() {
        return Path.of(path + ".foldlog");
    }

    /** Returns what is in {@code kept/}, but for the original. */
    List<Path> kept() throws IOException {
        return Disk.list(logDirectory().resolve("kept")).stream()
                .filter(copy -> !copy.getFileName().toString().contains(".original."))
                .toList();
    }

    /** Publishes, and checks what the store and the file hold, and which records have a conflict. */
    void assertSettlesAt(List<Task> tasks, String... conflictKeys) throws IOException {
        write();
        assertThat(listed()).as("the store").isEqualTo(tasks);
        assertThat(Task.in(text())).as("the file").isEqualTo(tasks);
        assertThat(conflicts()).as("the conflicts").containsExactlyInAnyOrder(conflictKeys);
        ok("verify");
    }

    @Override
    public void close() {
        if (pipe != null) {
            pipe.close();
        }
    }
}
