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
 * The lock file {@code append.lock}, which exists during every append. Creating it costs more than an append, so one
 * file serves all writers for a <em>burst</em> of 10 ms, within which they take turns by the append guard. Callers hold
 * that guard.
 */
public record AppendLock(Path path, Control control, Clock clock, Consumer<String> warnings) {
    public static final Duration BURST = Duration.ofMillis(10);

    /** What came of an attempt to create the lock file. */
    public enum Placement {
        TAKEN,
        /** The file was created after breaking a stale one of unknown origin, so the log must be checked. */
        TAKEN_BY_BREAKING,
        /** The file was not created, because a live process that does not take part in bursts holds it. */
        BUSY
    }

    /** Returns whether the file is in place for a burst that the caller may join. */
    public boolean burstIsRunning(long nowNanos) {
        return control.get(Control.Field.BURST_TOKEN) != 0
                && Math.abs(onBurstClock(nowNanos) - control.get(Control.Field.BURST_START_NANOS)) < BURST.toNanos()
                && control.get(Control.Field.CHANGING) == 0;
    }

    /** Ends the last burst, and starts one. */
    public Placement startBurst() throws IOException {
        endBurst();
        if (control.get(Control.Field.CHANGING) != 0) {
            warnings.accept(
                    "broke " + path + ": " + control.appendHolder().describe() + " stopped in the middle of a write");
        }
        Holder self = Holder.self("append", clock.instant());
        Placement placement = Placement.TAKEN;
        while (!LockFile.create(path, self)) {
            String found = Holder.readText(path);
            if (found != null) {
                if (Holder.parse(found).filter(Holder::seenAlive).isPresent()) {
                    return Placement.BUSY;
                }
                if (LockFile.deleteIfUnchanged(path, found)) {
                    warnings.accept("broke " + path + ", left by " + LockFile.describe(found) + ", which is gone");
                    placement = Placement.TAKEN_BY_BREAKING;
                }
            }
        }
        control.set(Control.Field.BURST_START_NANOS, onBurstClock(System.nanoTime()));
        control.set(Control.Field.BURST_TOKEN, HexFormat.fromHexDigitsToLong(self.token()));
        return placement;
    }

    /**
     * Ends the burst, unless another writer is in a turn. Unlike the other methods, this takes the append guard itself.
     */
    public void endBurstUnlessInTurn(Guard guard) throws IOException {
        if (control.get(Control.Field.BURST_TOKEN) != 0) {
            try (Guard.Hold hold = guard.tryLock(Guard.Part.APPEND)) {
                if (hold != null) {
                    endBurst();
                }
            }
        }
    }

    /** Deletes the lock file if it carries the burst's token. Nobody is appending, because the caller has the guard. */
    private void endBurst() throws IOException {
        long token = control.get(Control.Field.BURST_TOKEN);
        if (token == 0) {
            return;
        }
        String found = Holder.readText(path);
        // A file that cannot be read is taken to be the burst's, made by another user under a strict umask.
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

    /**
     * Returns a time on the clock by which bursts are timed. It has a large offset, so that every burst seems long over to a
     * writer of format 1, which uses the plain clock. Such a writer may still be running after an upgrade. If it could
     * join a burst, it would skip the check that tells it that its guard file was replaced.
     */
    private static long onBurstClock(long nanos) {
        return nanos + (1L << 60);
    }
}
