package dev.foldlog.internal.log.lock;

import dev.foldlog.internal.log.control.Control;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * {@code append.lock}. No append happens without this file in place, but making it costs more than an append, so one
 * file serves a burst of 2 ms in which writers take turns by the append guard. Callers hold that guard.
 */
public final class AppendLock {
    public static final Duration BURST = Duration.ofMillis(2);

    /** How the file came to be in place. */
    public enum Result {
        TAKEN,
        /** A file that belonged to no burst was broken, so anything may have happened to the log. */
        TAKEN_BY_BREAKING,
        /** A live process made the file, outside any burst. */
        BUSY
    }

    private final Path path;
    private final Control control;
    private final Clock clock;
    private final Consumer<String> warnings;

    public AppendLock(Path path, Control control, Clock clock, Consumer<String> warnings) {
        this.path = path;
        this.control = control;
        this.clock = clock;
        this.warnings = warnings;
    }

    /** Returns whether the file is in place for a burst that the caller may join. */
    public boolean burstIsRunning() {
        return control.get(Control.Field.BURST_TOKEN) != 0
                && burstAgeNanos() < BURST.toNanos()
                && control.get(Control.Field.CHANGING) == 0;
    }

    /** Ends the last burst, and starts one. */
    public Result startBurst() throws IOException {
        endBurst();
        if (control.get(Control.Field.CHANGING) != 0) {
            warnings.accept(
                    "broke " + path + ": " + control.appendHolder().describe() + " stopped in the middle of a write");
        }
        Holder self = Holder.self("append", clock.instant());
        Result result = Result.TAKEN;
        while (!LockFile.create(path, self)) {
            String found = Holder.readText(path);
            if (found != null) {
                if (Holder.parse(found).filter(Holder::seenAlive).isPresent()) {
                    return Result.BUSY;
                }
                if (LockFile.deleteIfUnchanged(path, found)) {
                    warnings.accept("broke " + path + ", left by " + LockFile.describe(found) + ", which is gone");
                    result = Result.TAKEN_BY_BREAKING;
                }
            }
        }
        control.set(Control.Field.BURST_START_NANOS, burstClockNanos());
        control.set(Control.Field.BURST_TOKEN, HexFormat.fromHexDigitsToLong(self.token()));
        return result;
    }

    /** Takes the guard itself, and does nothing if another writer has it. */
    public void endBurstUnlessInTurn(Guard guard) throws IOException {
        if (control.get(Control.Field.BURST_TOKEN) != 0) {
            try (Guard.Hold hold = guard.tryLock(Guard.Part.APPEND)) {
                if (hold != null) {
                    endBurst();
                }
            }
        }
    }

    /** Unlinks the file if it is the burst's. Nobody is appending, since the caller has the guard. */
    private void endBurst() throws IOException {
        long token = control.get(Control.Field.BURST_TOKEN);
        if (token == 0) {
            return;
        }
        String found = Holder.readText(path);
        // Unreadable means another user's, made under a strict umask.
        if (found != null
                && (found.isEmpty()
                        ? !Files.isReadable(path)
                        : found.contains("token=" + HexFormat.of().toHexDigits(token)))) {
            Files.deleteIfExists(path);
        }
        control.set(Control.Field.BURST_TOKEN, 0);
    }

    public String describeHolder() throws IOException {
        return LockFile.describe(Objects.requireNonNullElse(Holder.readText(path), ""));
    }

    private long burstAgeNanos() {
        return Math.abs(burstClockNanos() - control.get(Control.Field.BURST_START_NANOS));
    }

    /**
     * A writer of format 1 that outlives an upgrade locks the old guard file, and skips its check of that file when it
     * can join a running burst. It times bursts by the plain clock, so with this offset ours all seem long over to it.
     */
    private static long burstClockNanos() {
        return System.nanoTime() + (1L << 60);
    }
}
