package dev.foldlog.internal.log.disk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;

/**
 * Where {@code /proc} is mounted with {@code hidepid}, other users' processes are missing from it although they live.
 */
final class HiddenProcesses {
    private static final Pattern HIDING_MOUNT =
            Pattern.compile("^(?:\\S+ ){4}/proc .* - proc .*\\bhidepid=(?!0|off)", Pattern.MULTILINE);

    /** Linux gives out no higher pid, and a shell refuses one that overflows with a message of its own. */
    private static final long HIGHEST_PID = 1 << 22;

    /**
     * How long a pid is remembered as alive. A waiter asks every few milliseconds, and each fresh answer starts a
     * shell.
     */
    private static final long REMEMBER_NANOS = 200_000_000;

    private static long alivePid;
    private static long aliveAtNanos;

    private HiddenProcesses() {}

    /** Returns whether a pid that {@code /proc} does not show may be alive all the same. */
    static synchronized boolean mayInclude(long pid, String mountInfo) {
        if (pid < 1 || pid > HIGHEST_PID || !HIDING_MOUNT.matcher(mountInfo).find()) {
            return false;
        }
        if (pid != alivePid || System.nanoTime() - aliveAtNanos > REMEMBER_NANOS) {
            if (kernelDenies(pid)) {
                return false;
            }
            alivePid = pid;
            aliveAtNanos = System.nanoTime();
        }
        return true;
    }

    /**
     * Returns whether the kernel says that there is no such process. It asks with signal 0, which is never delivered,
     * and through a shell, because the JDK cannot send that signal. After any other answer the process may be alive.
     */
    private static boolean kernelDenies(long pid) {
        ProcessBuilder kill = new ProcessBuilder("/bin/sh", "-c", "kill -0 " + pid).redirectErrorStream(true);
        kill.environment().clear();
        try (InputStream answer = kill.start().getInputStream()) {
            return new String(answer.readAllBytes(), ISO_8859_1).contains("No such process");
        } catch (IOException e) {
            return false;
        }
    }
}
