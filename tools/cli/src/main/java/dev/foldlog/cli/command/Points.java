package dev.foldlog.cli.command;

import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.projector.history.Point;
import dev.foldlog.internal.projector.state.View;
import java.time.Clock;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Reads the points in history that users give, and says which zone was assumed. */
public final class Points {
    public static final String HELP = "a seq, an ISO date or time, or an age such as 2h";

    private Points() {}

    public static Point parse(String text, Terminal terminal) {
        Point point = Point.parse(text, Clock.systemUTC(), ZoneId.systemDefault());
        if (point.assumedZone() != null) {
            terminal.say(text + " names no zone, so it is read in " + point.assumedZone());
        }
        return point;
    }

    /** Returns the seq at a point, or the head if none is given. */
    public static long seq(StoreReader reader, @Nullable String text, Terminal terminal) {
        return text == null ? reader.head() : reader.seqAt(parse(text, terminal));
    }

    public static View view(StoreReader reader, @Nullable String text, Terminal terminal) {
        return text == null ? reader.current() : reader.past(seq(reader, text, terminal));
    }
}
