package dev.foldlog.cli.command;

import dev.foldlog.internal.format.json.Pointer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code -c}. */
public final class CollectionOption {
    @Option(
            names = {"-c", "--collection"},
            order = 0,
            paramLabel = "NAME",
            description = "A top-level name, or a JSON Pointer such as /master/tasks. The default is the top level.")
    @Nullable
    String name;

    public Pointer pointer() {
        return name == null ? Pointer.ROOT : Pointer.ofCollection(name);
    }

    /** Returns the pointer's text, or null if the option was not given. */
    public @Nullable String given() {
        return name == null ? null : pointer().text();
    }
}
