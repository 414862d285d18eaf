package dev.foldlog.cli.queue;

import dev.foldlog.Answer;
import dev.foldlog.Applied;
import dev.foldlog.Step;
import dev.foldlog.cli.command.CollectionOption;
import dev.foldlog.cli.command.RequestCommand;
import dev.foldlog.cli.command.Values;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.protocol.Point;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "enqueue",
        description = "Add an item to a queue, and print its key.",
        footer = {
            "  foldlog enqueue jobs.json -c jobs '{\"n\":1}'",
            "  foldlog enqueue jobs.json -c jobs @job.txt --key nightly --delay 2h"
        })
public final class EnqueueCommand extends RequestCommand {
    @Parameters(index = "1", paramLabel = "VALUE", description = Values.HELP)
    String value;

    @Mixin
    CollectionOption collection;

    @Option(names = "--key", paramLabel = "KEY", description = "Add nothing if an item with this key is there.")
    @Nullable
    String key;

    @Option(names = "--delay", paramLabel = "AGE", description = "How long no claim gets it, such as 10m.")
    String delay = "0";

    @Override
    protected Step step(Terminal terminal) throws IOException {
        return collection.steps().enqueue(key, Values.read(value, terminal), Point.age(delay));
    }

    @Override
    protected int report(Applied applied, Terminal terminal) throws IOException {
        Answer.Queued item = applied.last(Answer.Queued.class);
        if (!item.added()) {
            terminal.say("there is an item with this key already, so nothing was added");
        }
        if (json) {
            print(out -> out.enqueued(applied), terminal);
        } else {
            terminal.print(item.key());
        }
        return 0;
    }
}
