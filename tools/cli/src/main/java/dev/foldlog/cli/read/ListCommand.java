package dev.foldlog.cli.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.RecordQuery;
import dev.foldlog.RecordView;
import dev.foldlog.Store;
import dev.foldlog.cli.command.CollectionOption;
import dev.foldlog.cli.command.Points;
import dev.foldlog.cli.command.ReadCommand;
import dev.foldlog.cli.terminal.Table;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.protocol.ReplyWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "list",
        description = "Print a collection's records, in order.",
        footer = {
            "  foldlog list mail.json -c items --where status=new",
            "  foldlog list mail.json -c items --prefix m1 --at 2027-01-31"
        })
public final class ListCommand extends ReadCommand {
    @Mixin
    CollectionOption collection;

    @Option(names = "--prefix", paramLabel = "TEXT", description = "Only keys that start so.")
    String prefix = "";

    @Option(
            names = "--where",
            paramLabel = "FIELD=VALUE",
            description = "Only records whose field, or JSON Pointer, has this text. Repeat it to need several.")
    List<String> where = new ArrayList<>();

    @Option(names = "--at", paramLabel = "POINT", description = "Read the past: " + Points.HELP + ".")
    @Nullable
    String at;

    @Option(names = "--json", description = "Print JSON Lines, even at a terminal.")
    boolean json;

    @Override
    protected void read(Store store, Terminal terminal) {
        RecordQuery query = RecordQuery.all().keyPrefix(prefix).where(where);
        RecordView<byte[]> records = Points.snapshot(store, at, terminal).collection(collection.name(), byte[].class);
        if (!records.exists()) {
            terminal.say("there is no collection "
                    + Pointer.describe(Pointer.ofCollection(collection.name()).text()) + " yet");
            return;
        }
        if (json || !terminal.personReads()) {
            records.stream(query).forEach(record -> terminal.printJson(ReplyWriter.record(record)));
            return;
        }
        try (Table table = new Table(terminal, "KEY", "VERSION", "VALUE")) {
            records.stream(query)
                    .forEach(record -> table.row(record.key(), record.version(), new String(record.value(), UTF_8)));
        }
    }
}
