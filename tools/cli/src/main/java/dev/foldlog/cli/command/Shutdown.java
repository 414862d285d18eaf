package dev.foldlog.cli.command;

/** Runs an action if a signal ends the process while this is open. */
public final class Shutdown implements AutoCloseable {
    private final Thread hook;

    public Shutdown(Runnable action) {
        hook = new Thread(action, "foldlog-shutdown");
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Runs an action when the process ends, by a signal or otherwise. */
    public static void onSignal(Runnable action) {
        Runtime.getRuntime().addShutdownHook(new Thread(action, "foldlog-shutdown"));
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException expected) {
            // The signal has come, and the action is running.
        }
    }
}
