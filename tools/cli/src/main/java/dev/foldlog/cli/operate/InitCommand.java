package dev.foldlog.cli.operate;

import dev.foldlog.Status;
import dev.foldlog.cli.command.WriteCommand;
import dev.foldlog.cli.read.StatusCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.api.cluster.Cluster;
import dev.foldlog.internal.api.protocol.Descriptions;
import dev.foldlog.internal.api.store.Hosting;
import dev.foldlog.internal.api.store.Inspection;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.compactor.merge.Sharing;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.document.AdoptOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    @Option(
            names = "--key",
            paramLabel = "COLLECTION=FIELD",
            description = "Key an array by this field, rather than by id. =FIELD is for a top-level array.")
    List<String> keys = new ArrayList<>();

    @Option(
            names = "--duplicates",
            paramLabel = "first|last",
            description = "Which of two records with one key stays. The original is kept.")
    AdoptOptions.Duplicates duplicates = AdoptOptions.Duplicates.REFUSE;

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
    protected AdoptOptions adoptOptions() {
        Map<String, String> keyFields = new LinkedHashMap<>();
        for (String key : keys) {
            int equals = key.indexOf('=');
            if (equals < 0 || equals == key.length() - 1) {
                throw new InvalidInputException(
                        "--key takes COLLECTION=FIELD, or =FIELD for a top-level array, not " + JsonText.quoted(key));
            }
            keyFields.put(
                    Pointer.ofCollection(key.substring(0, equals)).text(),
                    Limits.checkText("the key field", key.substring(equals + 1)));
        }
        return new AdoptOptions(keyFields, duplicates, null, dropComments);
    }

    @Override
    protected Map<Sharing, Boolean> declarations() {
        Map<Sharing, Boolean> declared = new LinkedHashMap<>();
        declared.compute(Sharing.OTHERS_LOCK, (sharing, none) -> othersLock);
        declared.compute(Sharing.HAND_EDITS, (sharing, none) -> handEdits);
        return declared;
    }

    @Override
    protected Cluster.@Nullable Address kafka() {
        if ((bootstrap == null) != (topic == null) || (config != null && topic == null)) {
            throw new InvalidInputException("--kafka and --topic go together");
        }
        return bootstrap == null || topic == null ? null : new Cluster.Address(bootstrap, topic, config);
    }

    @Override
    protected boolean showsProgress() {
        return true;
    }

    @Override
    public int run(Terminal terminal) {
        boolean existed = Files.exists(file);
        if (leaveKafka && kafka() != null) {
            throw new InvalidInputException("--leave-kafka and --kafka exclude each other");
        }
        if (force && !leaveKafka && kafka() == null) {
            throw new InvalidInputException("--force goes with --kafka or --leave-kafka");
        }
        boolean left = leaveKafka && Hosting.leave(file, settings(terminal), force);
        if (left) {
            terminal.say(file + " is a local store now; its writes no longer reach the other hosts");
        } else if (force && !leaveKafka) {
            Hosting.move(file, settings(terminal));
        }
        try (OpenStore store =
                OpenStore.open(file, settings(terminal), settings(terminal).origin())) {
            if (left) {
                store.compactor().publish();
            } else {
                terminal.say(
                        topic != null
                                ? file + " is on the topic " + topic
                                        + "; its job lock and prunes are this host's own, erase is refused, and repair fetches it again"
                                : !store.created()
                                        ? file + " already has its log"
                                        : (existed ? "adopted " : "created ") + file);
            }
            for (Status.CollectionInfo collection :
                    Inspection.collections(store.reader().current())) {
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
