package dev.foldlog.cli.terminal;

import java.io.PrintStream;
import java.util.function.DoubleConsumer;

/** One line on standard error that shows how far long work has got. It appears only after half a second. */
final class ProgressBar implements DoubleConsumer {
    private static final int WIDTH = 30;

    private final PrintStream errors;
    private long nextNanos = System.nanoTime() + 500_000_000;
    private boolean shown;
    private boolean retired;

    ProgressBar(PrintStream errors) {
        this.errors = errors;
    }

    @Override
    public synchronized void accept(double share) {
        if (!retired && System.nanoTime() - nextNanos >= 0) {
            nextNanos = System.nanoTime() + 100_000_000;
            int percent = (int) (100 * share);
            errors.print("\r[" + "#".repeat(percent * WIDTH / 100) + "-".repeat(WIDTH - percent * WIDTH / 100) + "] "
                    + percent + "%  ");
            errors.flush();
            shown = true;
        }
    }

    /**
     * Erases the bar to make room for other output. The bar comes back at a later update, unless {@code forGood} is
     * set.
     */
    synchronized void clear(boolean forGood) {
        if (shown) {
            errors.print("\r" + " ".repeat(WIDTH + 9) + "\r");
        }
        shown = false;
        retired |= forGood;
    }
}
