package dev.foldlog;

import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/**
 * Names a place in the code that asks for an fsync, as {@code CLASS.METHOD:LINE}. Names are read from the stack while a
 * test runs, and tests choose among them by class alone, so that code may move within its class.
 */
final class SyncSite {
    /** The site to leave out when every fsync is to be made. */
    static final String NONE = "";

    /** These classes only pass on an fsync that their caller has asked for. */
    private static final Set<String> RELAYS = Set.of("SyncSite", "SimulatedDisk", "Disk", "NewFile", "SegmentWriter");

    private SyncSite() {}

    static String ofCaller() {
        return StackWalker.getInstance()
                .walk(frames -> frames.map(frame -> frame.getFileName().replace(".java", ".") + frame.getMethodName()
                                + ":" + frame.getLineNumber())
                        .filter(site -> !RELAYS.contains(classOf(site)))
                        .findFirst()
                        .orElseThrow());
    }

    static String classOf(String site) {
        return site.substring(0, site.indexOf('.'));
    }

    /** Runs a simulation that leaves out the fsync at {@code site}, and prints and returns whether it failed. */
    static boolean isMissed(String site, ThrowingCallable simulation) {
        long startNanos = System.nanoTime();
        Throwable failure = catchThrowable(simulation);
        String outcome = failure == null ? "no failure" : failure.toString().replaceAll("\\s+", " ");
        System.out.printf(
                "without the fsync at %s, after %d ms: %.300s%n",
                site, (System.nanoTime() - startNanos) / 1_000_000, outcome);
        return failure != null;
    }
}
