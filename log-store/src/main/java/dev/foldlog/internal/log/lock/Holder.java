package dev.foldlog.internal.log.lock;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.log.disk.Machine;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The holder that a lock file names. foldlog writes the form below, with the pid alone on the first line because other
 * programs parse that. {@link LockText} also reads the forms that other programs write.
 *
 * <pre>
 * 4242
 * host=build-1
 * name=installer
 * time=2027-01-01T09:30:00Z
 * token=5c1e0f9a7b3d2e41
 * space=BOOT-ID/PID-NAMESPACE
 * start=START-TICKS
 * exclusive=true                (only if writers are to wait for the job)
 * command=PID START-TICKS       (only while the holder runs a command)
 * </pre>
 */
public record Holder(long pid, Map<String, String> fields) {
    private static final int MAX_FILE_BYTES = 16 << 10;
    private static final long OWN_PID = ProcessHandle.current().pid();
    private static final String OWN_SPACE = Machine.pidSpace();
    private static final String OWN_START = Machine.startOf(OWN_PID).orElse("");

    /** Returns this process, with a new token. */
    public static Holder self(String name, Instant now) {
        Map<String, String> fields = new LinkedHashMap<>();
        fields.put("host", Machine.hostName());
        fields.put("name", name);
        fields.put("time", Instant.ofEpochMilli(now.toEpochMilli()).toString());
        fields.put(
                "token", HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong() ^ OWN_PID << 40));
        fields.put("space", OWN_SPACE);
        fields.put("start", OWN_START);
        return new Holder(OWN_PID, fields);
    }

    /** Returns the text of a lock file: empty if we may not read it, and null if there is none. */
    public static @Nullable String readText(Path lock) throws IOException {
        try (InputStream in = Files.newInputStream(lock)) {
            return new String(in.readNBytes(MAX_FILE_BYTES), UTF_8);
        } catch (NoSuchFileException e) {
            return Files.isSymbolicLink(lock) ? "" : null;
        } catch (AccessDeniedException e) {
            return "";
        }
    }

    /** Returns nothing if the text does not clearly name one process. */
    public static Optional<Holder> parse(String text) {
        return LockText.parse(text);
    }

    /** Says who holds a lock, for a status, or returns nothing if there is no lock. */
    public static Optional<String> statusOf(Path lock) throws IOException {
        return Optional.ofNullable(readText(lock))
                .map(text -> parse(text)
                        .map(holder -> holder.describe() + (holder.seenAlive() ? "" : ", not seen alive"))
                        .orElseGet(() -> LockFile.describe(lock, text)));
    }

    public String text() {
        StringBuilder text = new StringBuilder().append(pid).append('\n');
        fields.forEach(
                (field, value) -> text.append(field).append('=').append(value).append('\n'));
        return text.toString();
    }

    public String token() {
        return fields.getOrDefault("token", "");
    }

    public String name() {
        return fields.getOrDefault("name", "");
    }

    /** Returns whether writers are to wait until the holder is done. */
    public boolean isExclusive() {
        return "true".equals(fields.get("exclusive"));
    }

    Holder exclusive() {
        return with("exclusive", "true");
    }

    public Optional<Instant> time() {
        try {
            return Optional.of(Instant.parse(fields.getOrDefault("time", "")));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    /** Returns this holder, which now also counts as alive while the process {@code commandPid} lives. */
    public Holder running(long commandPid) {
        return Machine.startOf(commandPid)
                .map(start -> with("command", commandPid + " " + start))
                .orElse(this);
    }

    private Holder with(String field, String value) {
        Map<String, String> extended = new LinkedHashMap<>(fields);
        extended.put(field, value);
        return new Holder(pid, extended);
    }

    /**
     * Returns whether the lock was taken on this machine, which is assumed if it names no host. A lock from this same
     * boot counts whatever host it names, because containers have host names of their own.
     */
    public boolean madeOnThisMachine() {
        String boot = Machine.bootId();
        return fields.getOrDefault("host", Machine.hostName()).equals(Machine.hostName())
                || (!boot.isEmpty() && fields.getOrDefault("space", "").startsWith(boot));
    }

    public boolean seenAlive() {
        if (!madeOnThisMachine() || !fields.getOrDefault("space", OWN_SPACE).equals(OWN_SPACE)) {
            return false;
        }
        String[] command = fields.getOrDefault("command", "").split(" ", 2);
        return lives(pid, fields.getOrDefault("start", ""))
                || (command[0].matches("[0-9]{1,10}")
                        && lives(Long.parseLong(command[0]), command.length == 2 ? command[1] : ""));
    }

    /** Returns, for example, {@code pid 4242 on build-1 ("installer") since 2027-01-01T09:30:00Z}. */
    public String describe() {
        return "pid " + pid
                + (fields.containsKey("host") ? " on " + fields.get("host") : "")
                + (name().isEmpty() ? "" : " (\"" + name() + "\")")
                + (fields.containsKey("time") ? " since " + fields.get("time") : "");
    }

    /** Returns whether the process is alive. {@code start} is its start time, or empty if that is not known. */
    private static boolean lives(long pid, String start) {
        if (start.isEmpty() && Machine.isThisProcess(pid)) {
            // foldlog always writes a start time, so this process did not make the lock. An earlier process with the
            // same pid did, which is common for pid 1 of a container.
            return false;
        }
        return Machine.startOf(pid)
                .filter(actual -> start.isEmpty() || actual.isEmpty() || start.equals(actual))
                .isPresent();
    }
}
