package dev.foldlog.cli.command;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.Steps;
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

    /** Returns the collection, which is the top level unless the option was given. */
    public String name() {
        return requireNonNullElse(given(), "");
    }

    /** Returns null if the option was not given. A bad name is refused here, before a store is opened or created. */
    public @Nullable String given() {
        if (name != null) {
            Pointer.ofCollection(name);
        }
        return name;
    }

    public Steps steps() {
        return Steps.on(name());
    }

    /** Returns the words for one of the collection's records in a message. */
    public String describe(String key) {
        return Pointer.ofCollection(name()).describeRecord(key);
    }
}
