package dev.foldlog.cli.command;

import dev.foldlog.Snapshot;
import dev.foldlog.Store;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.protocol.Point;
import org.jspecify.annotations.Nullable;

/** Reads the points in history that users give, and says which zone was assumed. */
public final class Points {
    public static final String HELP = "a seq, an ISO date or time, or an age such as 2h";

    private Points() {}

    public static Point parse(String text, Terminal terminal) {
        Point point = Point.parse(text);
        if (point.assumedZone() != null) {
            terminal.say(text + " names no zone, so it is read in " + point.assumedZone());
        }
        return point;
    }

    /** Returns the seq at a point, or the head if none is given. */
    public static long seq(Store store, @Nullable String text, Terminal terminal) {
        return text == null ? store.timeline().head() : parse(text, terminal).seqIn(store.timeline());
    }

    public static Snapshot snapshot(Store store, @Nullable String text, Terminal terminal) {
        return text == null ? store.snapshot() : store.at(seq(store, text, terminal));
    }
}
