package dev.foldlog.bench.work;

import dev.foldlog.bench.engine.Kind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One line of the report: the same work done by foldlog, which comes first, and by its peers.
 *
 * @param name what selects it on the command line
 * @param unit of a rate, so that more is better
 */
public record Row(String name, String title, String unit, List<Contender> contenders) {
    /** The unit of a row whose samples are one over a time, and are shown as that time. */
    public static final String TIME = "time";

    /** Does the work once in an empty directory, checks the result, and returns the rate. */
    public interface Work {
        Sample run(Path directory, Duration length) throws Exception;
    }

    /** {@code target} is the ratio of foldlog's rate to this one that is aimed at, or 0. */
    public record Contender(String label, double target, Work work) {}

    /** A rate, and what else is worth saying of the run. */
    public record Sample(double rate, String remark) {
        public static Sample since(long startNanos, long count) {
            return new Sample(count * 1e9 / (System.nanoTime() - startNanos), "");
        }

        public static Sample taking(long nanos) {
            return new Sample(1e9 / nanos, "");
        }

        public Sample saying(String text) {
            return new Sample(rate, text);
        }
    }

    /** Returns a row in which engines do the same work. {@code targets} has the peers. */
    public static Row of(String name, String title, String unit, Map<Kind, Double> targets, Function<Kind, Work> work) {
        List<Contender> contenders = new ArrayList<>(List.of(new Contender("foldlog", 0, work.apply(Kind.FOLDLOG))));
        new TreeMap<>(targets)
                .forEach((peer, target) -> contenders.add(new Contender(peer.label(), target, work.apply(peer))));
        return new Row(name, title, unit, contenders);
    }

    public static Row of(String name, String title, String unit, Work foldlog, Contender... peers) {
        return new Row(
                name,
                title,
                unit,
                Stream.concat(Stream.of(new Contender("foldlog", 0, foldlog)), Stream.of(peers))
                        .toList());
    }

    public static void check(long found, long expected) {
        if (found != expected) {
            throw new IllegalStateException("expected " + expected + ", but found " + found);
        }
    }
}
