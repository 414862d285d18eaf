package dev.foldlog.cli.operate;

import dev.foldlog.Maintenance;
import dev.foldlog.Status;
import dev.foldlog.Store;
import dev.foldlog.StoreOptions;
import dev.foldlog.cli.command.WriteCommand;
import dev.foldlog.cli.read.StatusCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.protocol.Descriptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "init",
        description = "Adopt or create a file, and print its layout. The first write does the same.",
        footer = {
            "  foldlog init db.json",
            "  foldlog init cities.json --key =code",
            "  foldlog init db.json --key users=email --key orders=number"
        })
public final class InitCommand extends WriteCommand {
    /** What to do if two records have the same key: refuse the file, or keep the first or the last of them. */
    enum DuplicateChoice {
        REFUSE,
        FIRST,
        LAST
    }

    @Option(
            names = "--key",
            paramLabel = "COLLECTION=FIELD",
            description = "Key an array by this field, rather than by id. =FIELD is for a top-level array.")
    List<String> keys = new ArrayList<>();

    @Option(
            names = "--duplicates",
            paramLabel = "first|last",
            description = "Which of two records with one key stays. An adopted file is kept as it was; after a new"
                    + " --key, the others are only in the history.")
    DuplicateChoice duplicates = DuplicateChoice.REFUSE;

    @Option(
            names = "--drop-comments",
            description = "Adopt in spite of comments and trailing commas. The original is kept.")
    boolean dropComments;

    @Option(
            names = "--others-lock",
            negatable = true,
            description = "Declare that all other writers take FILE.lock. Each write then takes it too.")
    @Nullable
    Boolean othersLock;

    @Option(
            names = "--hand-edits",
            negatable = true,
            description = "Declare that no program rewrites the file from memory, so that every save applies.")
    @Nullable
    Boolean handEdits;

    @Option(
            names = "--kafka",
            paramLabel = "HOST:PORT",
            description = "Move the store onto a Kafka topic, or join the one that the topic holds.")
    @Nullable
    String bootstrap;

    @Option(names = "--topic", paramLabel = "NAME", description = "That topic.")
    @Nullable
    String topic;

    @Option(
            names = "--kafka-config",
            paramLabel = "PATH",
            description = "Properties for Kafka's clients, such as credentials. Only the path is stored.")
    @Nullable
    Path config;

    @Option(names = "--leave-kafka", description = "Catch up with the topic, and make this host's copy a local store.")
    boolean leaveKafka;

    @Option(
            names = "--force",
            description =
                    "Move from a topic that still works, which closes it, or go on without one that cannot be reached.")
    boolean force;

    @Option(names = "--json", description = "Print the collections as JSON Lines.")
    boolean json;

    @Override
    protected StoreOptions options(Terminal terminal) {
        StoreOptions options =
                super.options(terminal).onProgress(terminal.progress()).creditAdoption();
        for (String key : keys) {
            int equals = key.indexOf('=');
            if (equals < 0 || equals == key.length() - 1) {
                throw new InvalidInputException(
                        "--key takes COLLECTION=FIELD, or =FIELD for a top-level array, not " + JsonText.quoted(key));
            }
            options = options.key(key.substring(0, equals), key.substring(equals + 1));
        }
        options = duplicates == DuplicateChoice.REFUSE
                ? options
                : options.duplicates(duplicates == DuplicateChoice.FIRST);
        options = dropComments ? options.dropComments() : options;
        options = othersLock == null ? options : options.othersLock(othersLock);
        options = handEdits == null ? options : options.handEdits(handEdits);
        if ((bootstrap == null) != (topic == null) || (config != null && topic == null)) {
            throw new InvalidInputException("--kafka and --topic go together");
        }
        return bootstrap == null || topic == null ? options : options.kafka(bootstrap, topic, config);
    }

    @Override
    public int run(Terminal terminal) {
        boolean existed = Files.exists(file);
        StoreOptions options = options(terminal);
        if (leaveKafka && topic != null) {
            throw new InvalidInputException("--leave-kafka and --kafka exclude each other");
        }
        if (force && !leaveKafka && topic == null) {
            throw new InvalidInputException("--force goes with --kafka or --leave-kafka");
        }
        boolean left = leaveKafka && Maintenance.leaveKafka(file, options, force);
        if (left) {
            terminal.say(file + " is a local store now; its writes no longer reach the other hosts");
        } else if (force && !leaveKafka) {
            Maintenance.moveToTopic(file, options);
        }
        try (Store store = Store.open(file, options)) {
            if (left) {
                store.publish();
            } else {
                terminal.say(
                        topic != null
                                ? file + " is on the topic " + topic
                                        + "; its job lock and prunes are this host's own, erase is refused, and repair fetches it again"
                                : !store.isNew()
                                        ? file + " already has its log"
                                        : (existed ? "adopted " : "created ") + file);
            }
            for (String key : keys) {
                String name = key.substring(0, key.indexOf('='));
                if (!store.collection(name, byte[].class).exists()) {
                    terminal.say("there is no " + name + " yet; it gets its key field when it is first written");
                }
            }
            for (Status.CollectionInfo collection : store.snapshot().collections()) {
                if (json) {
                    terminal.print(Descriptions.of(collection));
                } else {
                    terminal.print(StatusCommand.describe(collection));
                }
            }
        }
        return 0;
    }
}
