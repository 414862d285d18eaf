package dev.foldlog.bench.work;

import dev.foldlog.bench.engine.Kind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * One line of the report: the same work done by foldlog, which comes first, and by its peers.
 *
 * @param name what selects it on the command line
 * @param unit what the rate counts each second, such as {@code writes}, or {@link #TIME}. A higher rate is always
 *     better.
 */
public record Row(
        String name,
        String title,
        String unit,
        Function<Kind, Trial> work,
        List<Contender> contenders,
        boolean warmsUp) {
    /**
     * The unit of a row that measures a duration. Its samples hold the reciprocal of the duration, and the report shows
     * the duration.
     */
    public static final String TIME = "time";

    /** Does the work once in an empty directory, checks the result, and returns the rate. */
    public interface Trial {
        Sample run(Path directory, Duration length) throws Exception;
    }

    /**
     * One side of a comparison. {@code target} is the goal for foldlog's rate divided by this contender's, or 0 for
     * none.
     */
    public record Contender(String label, double target, Trial work) {}

    /** A rate, and what else is worth saying of the run. */
    public record Sample(double rate, String remark) {
        public Sample(double rate) {
            this(rate, "");
        }

        public static Sample since(long startNanos, long count) {
            return new Sample(count * 1e9 / (System.nanoTime() - startNanos));
        }

        public static Sample taking(long nanos) {
            return new Sample(1e9 / nanos);
        }

        public Sample saying(String text) {
            return new Sample(rate, text);
        }
    }

    /** Returns a row in which any engine can do the same work. */
    public static Row ofEngines(String name, String title, String unit, Function<Kind, Trial> work) {
        return new Row(
                name,
                title,
                unit,
                work,
                List.of(new Contender("foldlog", 0, work.apply(Kind.FOLDLOG))),
                !unit.equals(TIME));
    }

    public static Row of(String name, String title, String unit, Trial foldlog) {
        return ofEngines(name, title, unit, kind -> foldlog);
    }

    /** Returns a row from {@link #ofEngines} with one more engine. */
    public Row against(Kind peer, double target) {
        return against(peer.label(), target, work.apply(peer));
    }

    /** Returns this row with one more {@link Contender}. */
    public Row against(String label, double target, Trial peer) {
        List<Contender> more = new ArrayList<>(contenders);
        more.add(new Contender(label, target, peer));
        return new Row(name, title, unit, work, more, warmsUp);
    }

    /** Returns this row without the unmeasured turn, since each turn starts a new process anyway. */
    public Row inFreshProcesses() {
        return new Row(name, title, unit, work, contenders, false);
    }

    public static void check(long found, long expected) {
        if (found != expected) {
            throw new IllegalStateException("expected " + expected + ", but found " + found);
        }
    }
}
