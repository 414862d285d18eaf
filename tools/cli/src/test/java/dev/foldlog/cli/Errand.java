package dev.foldlog.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.Store;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * A store in which one command has work to do, and the arguments that make it do that work. The store has two like
 * collections, {@code left} and {@code right}, and its file lags behind its log by the record {@code late}.
 */
final class Errand {
    private static final String REQUEST = "{\"op\":\"put\",\"key\":\"a\",\"value\":{\"n\":9}}";
    private static final String EDITOR = "sed -i s/early/edited/";

    final Path file;
    private final String command;
    private String receipt = "";
    private long preparedSeq;

    /** Only names the command and its file, and creates nothing. */
    Errand(String command, Path file) {
        this.command = command;
        this.file = file;
    }

    /** Makes the store in a new directory under {@code parent}. */
    static Errand prepare(String command, Path parent) throws IOException {
        Errand errand =
                new Errand(command, Files.createTempDirectory(parent, "store").resolve("db.json"));
        Path file =
                Files.writeString(errand.file, "{\"early\":1,\"left\":{\"a\":{\"n\":1}},\"right\":{\"a\":{\"n\":1}}}");

        Run.withInput("""
                {"op":"put","collection":"left","key":"a","value":{"n":2,"of":"left"}}
                {"op":"put","collection":"right","key":"a","value":{"n":2,"of":"right"}}
                """, "pipe", file);
        if (command.equals("conflicts")) {
            Files.writeString(file, "{\"early\":1,\"left\":{},\"right\":{}}");
            Run.ok("compact", file);
        } else if (Set.of("ack", "nack", "extend").contains(command)) {
            errand.receipt = Json.literal(Run.ok("claim", file, "-c", "right", "--lease", "1h")
                            .strip())
                    .require("receipt")
                    .text();
        }
        Run.ok("put", file, "late", "1", "--no-publish");
        errand.preparedSeq = errand.head();
        if (command.equals("repair")) {
            Disk.deleteTree(errand.directory().log());
        }
        return errand;
    }

    StoreDirectory directory() {
        return StoreDirectory.beside(file);
    }

    long head() {
        try (Store store = Store.openReadOnly(file)) {
            return store.snapshot().seq();
        }
    }

    /** Returns what has been logged since the store was prepared, bookkeeping included, as JSON Lines. */
    String changes() {
        return head() == preparedSeq ? "" : Run.ok("log", file, "--all", "--from", preparedSeq + 1);
    }

    /** Returns the output of a run that must succeed. */
    String ok(Object... options) throws Exception {
        Run run = run(options);
        assertThat(run.exit()).as(run.err()).isZero();
        return run.out();
    }

    /** Runs the command. One that takes a collection gets {@code right}, unless the options name one. */
    Run run(Object... options) throws Exception {
        List<Object> words = new ArrayList<>(List.of(command, file));
        words.addAll(List.of(options));
        if (Commands.named(command).getCommandSpec().findOption("-c") != null
                && !words.contains("-c")
                && !words.contains("--collection")) {
            words.addAll(List.of("-c", "right"));
        }
        words.addAll(arguments());
        return switch (command) {
            case "edit" -> edit(words.toArray());
            case "serve" -> serve(words.toArray());
            default -> Run.withInput(REQUEST, words.toArray());
        };
    }

    private List<Object> arguments() {
        return switch (command) {
            case "init" -> List.of("--hand-edits");
            case "put", "merge" -> List.of("a", "{\"n\":9}");
            case "patch" -> List.of("a", "[{\"op\":\"add\",\"path\":\"/n\",\"value\":9}]");
            case "increment" -> List.of("a", "/n");
            case "get", "delete" -> List.of("a");
            case "enqueue" -> List.of("{}");
            case "ack", "nack" -> List.of(receipt);
            case "extend" -> List.of(receipt, "--lease", "2h");
            case "queue" -> List.of("--attempts", 3);
            case "work" -> List.of("--drain", "--", "true");
            case "lock" -> List.of("--", "sh", "-c", EDITOR + " \"$0\"", file);
            case "conflicts" -> List.of("--accept");
            case "diff" -> List.of(1);
            case "revert" -> List.of("--to", 1);
            case "backup", "restore" -> List.of(file.resolveSibling("copy-" + UUID.randomUUID()));
            case "rebuild" -> List.of("--out", file.resolveSibling("copy-" + UUID.randomUUID()));
            case "prune" -> List.of("--before", 3, "--yes");
            case "erase" -> List.of("a", "--yes");
            default -> List.of();
        };
    }

    private static Run edit(Object[] words) {
        try (ChildJvm child = Spawned.withEditor(EDITOR, words)) {
            return new Run(child.awaitExit(), "", child.errors());
        }
    }

    /** The output is the reply to one write. */
    private static Run serve(Object[] words) throws Exception {
        try (ChildJvm child = Spawned.start(words)) {
            String url = child.process().inputReader(UTF_8).readLine();
            String reply = "";
            if (url != null) {
                reply = Spawned.request(url, REQUEST);
                child.signal("TERM");
            }
            return new Run(child.awaitExit(), reply, child.errors());
        }
    }
}
