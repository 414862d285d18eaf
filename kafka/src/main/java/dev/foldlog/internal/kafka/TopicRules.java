package dev.foldlog.internal.kafka;

import dev.foldlog.error.InvalidInputException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;

/** What a topic must be like to keep a store's history. */
final class TopicRules {
    /** Room for a record at its limit, twice over. */
    static final int MOST_MESSAGE_BYTES = 40 << 20;

    /** Kafka's default, for a service that does not tell its own. */
    private static final int USUAL_MESSAGE_BYTES = 1 << 20;

    /** The bytes that a Kafka batch needs besides the value of its one message, including the {@link Tie} header. */
    private static final int OVERHEAD_BYTES = 1024;

    private static final short REPLICAS = 3;

    private static final Map<String, String> KEEPS_HISTORY = Map.ofEntries(
            Map.entry("retention.ms", "-1"),
            Map.entry("retention.bytes", "-1"),
            Map.entry("cleanup.policy", "delete"),
            Map.entry("unclean.leader.election.enable", "false"));

    private TopicRules() {}

    /**
     * Refuses a topic that could lose history, and returns the size of the largest message that it takes. A setting
     * that a managed service does not report is not checked.
     */
    static int check(TopicClient topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
        Config config = topic.onceKnown(() -> TopicClient.plain(
                topic.admin.describeConfigs(List.of(resource)).values().get(resource)));
        KEEPS_HISTORY.forEach((name, wanted) -> setting(config, name)
                .ifPresent(
                        actual -> require(topic, actual.equals(wanted), name + " is " + actual + ", not " + wanted)));
        List<TopicPartitionInfo> partitions = topic.describe().partitions();
        require(topic, partitions.size() == 1, "it has " + partitions.size() + " partitions, not 1");
        boolean aloneAcknowledges = partitions.get(0).replicas().size() >= REPLICAS
                && setting(config, "min.insync.replicas").equals(Optional.of("1"));
        require(topic, !aloneAcknowledges, "min.insync.replicas is 1, so one broker alone may acknowledge");
        int allowed =
                setting(config, "max.message.bytes").map(Integer::parseInt).orElse(USUAL_MESSAGE_BYTES);
        return Math.min(MOST_MESSAGE_BYTES, allowed) - OVERHEAD_BYTES;
    }

    /**
     * Creates the topic with as many replicas as the controller allows, up to three. The number is found by trying,
     * because the controller counts every registered broker, whereas a client sees only those that are up.
     */
    static void create(TopicClient topic) {
        for (short replicas = REPLICAS; ; replicas--) {
            Map<String, String> settings = new HashMap<>(KEEPS_HISTORY);
            settings.put("min.insync.replicas", replicas == REPLICAS ? "2" : "1");
            settings.put("max.message.bytes", MOST_MESSAGE_BYTES + "");
            NewTopic wanted = new NewTopic(topic.name(), 1, replicas).configs(settings);
            try {
                TopicClient.await(TopicClient.plain(
                        topic.admin.createTopics(List.of(wanted)).all()));
                return;
            } catch (TopicExistsException e) {
                return;
            } catch (InvalidReplicationFactorException e) {
                // The controller gives the same error while all brokers are fenced. That is temporary, and no reason to
                // settle for fewer replicas.
                if (replicas == 1 || String.valueOf(e.getMessage()).contains("fenced")) {
                    throw e;
                }
            } catch (PolicyViolationException | InvalidConfigurationException e) {
                throw new InvalidInputException(
                        "there is no topic " + topic.name() + ", and the cluster refuses to make it (" + e.getMessage()
                                + "); have it made with one partition and retention.ms=-1",
                        e);
            }
        }
    }

    private static Optional<String> setting(Config config, String name) {
        return Optional.ofNullable(config.get(name)).map(ConfigEntry::value);
    }

    private static void require(TopicClient topic, boolean holds, String otherwise) {
        if (!holds) {
            throw new InvalidInputException("the topic " + topic.name() + " could lose history: " + otherwise
                    + "; change that, or name a new topic");
        }
    }
}
