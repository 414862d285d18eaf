package dev.foldlog.cli.read;

import dev.foldlog.RecordView;
import dev.foldlog.Store;
import dev.foldlog.Versioned;
import dev.foldlog.cli.command.CollectionOption;
import dev.foldlog.cli.command.Points;
import dev.foldlog.cli.command.ReadCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.protocol.ReplyWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "get",
        description = "Print a record's value.",
        footer = {"  foldlog get mail.json -c items m1", "  foldlog get mail.json -c items m1 --at 2h"})
public final class GetCommand extends ReadCommand {
    @Parameters(index = "1", paramLabel = "KEY", description = "The record's key.")
    String key;

    @Mixin
    CollectionOption collection;

    @Option(names = "--at", paramLabel = "POINT", description = "Read the past: " + Points.HELP + ".")
    @Nullable
    String at;

    @Option(names = "--with-version", description = "Print the key and the version beside the value.")
    boolean withVersion;

    @Option(names = "--json", hidden = true, description = "The value is JSON in any case.")
    boolean json;

    @Override
    protected void read(Store store, Terminal terminal) {
        RecordView<byte[]> records = at == null
                ? store.collection(collection.name(), byte[].class)
                : Points.snapshot(store, at, terminal).collection(collection.name(), byte[].class);
        Versioned<byte[]> record = records.require(key);
        terminal.printJson(withVersion ? ReplyWriter.record(record) : record.value());
    }
}
