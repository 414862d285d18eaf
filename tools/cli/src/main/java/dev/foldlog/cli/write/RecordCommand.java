package dev.foldlog.cli.write;

import dev.foldlog.Steps;
import dev.foldlog.cli.command.CollectionOption;
import dev.foldlog.cli.command.RequestCommand;
import dev.foldlog.error.InvalidInputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that changes one record. */
abstract class RecordCommand extends RequestCommand {
    @Parameters(index = "1", paramLabel = "KEY", description = "The record's key.")
    String key;

    @Mixin
    CollectionOption collection;

    @Option(
            names = "--if-version",
            order = 1,
            paramLabel = "N",
            description = "Only if the record is at this version; otherwise exit with 4.")
    @Nullable
    Long ifVersion;

    @Option(names = "--if-absent", order = 2, description = "Only if there is no such record; otherwise exit with 4.")
    boolean ifAbsent;

    @Option(names = "--force", order = 3, description = "Allow replacing or deleting a collection that holds records.")
    boolean force;

    /** Returns the collection's steps, under the conditions that were given. */
    final Steps steps() {
        if (ifAbsent && ifVersion != null) {
            throw new InvalidInputException("--if-version and --if-absent cannot both hold; give one");
        }
        Steps steps = force ? collection.steps().force() : collection.steps();
        return ifAbsent ? steps.ifVersion(0) : ifVersion == null ? steps : steps.ifVersion(ifVersion);
    }
}
