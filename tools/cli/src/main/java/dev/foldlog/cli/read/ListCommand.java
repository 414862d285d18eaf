package dev.foldlog.cli.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.cli.command.CollectionOption;
import dev.foldlog.cli.command.Points;
import dev.foldlog.cli.command.ReadCommand;
import dev.foldlog.cli.terminal.Table;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.internal.api.protocol.ReplyWriter;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.document.Filter;
import dev.foldlog.internal.projector.entry.Entry;
import java.util.ArrayList;
import java.util.Iterator;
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
    protected void read(StoreReader reader, Terminal terminal) {
        Filter filter = new Filter(prefix, where.stream().map(Filter::condition).toList());
        Document document = new Document(Points.view(reader, at, terminal));
        if (document.find(collection.pointer()) == null) {
            terminal.say("there is no collection "
                    + JsonText.quoted(
                            Pointer.collectionName(collection.pointer().text())) + " yet");
            return;
        }
        Iterator<Entry> records = filter.apply(document.list(collection.pointer()));
        if (json || !terminal.personReads()) {
            records.forEachRemaining(entry ->
                    terminal.printJson(ReplyWriter.record(entry, new ByteSink(entry.value().length + 96))
                            .finish()));
            return;
        }
        try (Table table = new Table(terminal, "KEY", "VERSION", "VALUE")) {
            records.forEachRemaining(
                    entry -> table.row(entry.key(), entry.version(), new String(entry.value(), UTF_8)));
        }
    }
}
