package dev.foldlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.error.FoldlogException;
import dev.foldlog.testing.ChildJvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * A host in a process of its own, so that it can be paused. It keeps one handle open, and writes when it is told to.
 */
final class KafkaPuppet implements AutoCloseable {
    private final ChildJvm process;

    /** {@code ready}, or why the host could not start. */
    private final String start;

    KafkaPuppet(Path file) {
        process = ChildJvm.start(KafkaPuppet.class, file);
        start = process.readLine();
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        try (Store store = Store.open(Path.of(arguments[0]), KafkaHosts.PATIENT)) {
            store.snapshot();
            System.out.println("ready");
            for (String keys = orders.readLine(); keys != null; keys = orders.readLine()) {
                System.out.println(attempt(store, keys));
            }
        } catch (FoldlogException e) {
            System.out.println(describe(e));
        }
    }

    /** Puts keys, which spaces separate, in one transaction. Returns {@code 0}, or the exit code and the message. */
    static String attempt(Store store, String keys) {
        try {
            store.transact(transaction -> Stream.of(keys.split(" ", -1))
                    .forEach(key -> transaction.collection("", String.class).put(key, keys)));
            return "0";
        } catch (FoldlogException e) {
            return describe(e);
        }
    }

    static String describe(FoldlogException failure) {
        return failure.exitCode() + " " + failure.getMessage();
    }

    void pause() {
        process.signal("STOP");
    }

    /**
     * Returns as {@link #attempt} does. A paused host wakes with the order waiting, so it has no time to look around.
     */
    String resumeAndPut(String keys) {
        if (!start.equals("ready")) {
            return start;
        }
        process.send(keys);
        process.signal("CONT");
        return process.readLine();
    }

    @Override
    public void close() {
        process.close();
    }
}
