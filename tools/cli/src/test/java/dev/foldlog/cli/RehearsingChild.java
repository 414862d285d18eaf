package dev.foldlog.cli;

import java.io.IOException;

/** Loads what a command in a child JVM loads, for the archive of classes that makes those start sooner. */
final class RehearsingChild {
    private RehearsingChild() {}

    public static void main(String[] arguments) throws IOException {
        Rehearsal.run();
    }
}
