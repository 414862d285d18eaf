package dev.foldlog.internal.kafka;

import dev.foldlog.error.FoldlogException;
import dev.foldlog.internal.api.cluster.Cluster;
import dev.foldlog.internal.api.settings.TopicAddress;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.transaction.Tip;
import dev.foldlog.internal.projector.history.History;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.utils.Utils;

/** Reports how far a host is behind its topic, and any problem with it. It applies no message. */
record TopicStatus(LogReader log, Membership membership) {
    /** Status must answer even if the brokers do not. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

    private static final int CONNECT_MILLIS = 500;

    /**
     * After this long without contact, the brokers are asked directly. A running host normally hears from them every
     * second.
     */
    private static final Duration SILENCE = Duration.ofSeconds(5);

    /** Returns the status from what a running host last heard, and asks the brokers only if that is missing or old. */
    Cluster.HostStatus asHeard(ApplierProgress progress) {
        long reached = progress.reached().map(ApplierProgress.Reached::offset).orElse(0L);
        Optional<LastContact> contact = LastContact.read(log.directory());
        boolean silent = contact.isEmpty()
                || log.options().clock().millis() - contact.get().timeMillis() > SILENCE.toMillis();
        Optional<String> problem = progress.problem().map(Throwable::getMessage);
        if (problem.isEmpty() && (silent || reached == 0)) {
            return ask();
        }
        return of(contact, reached, problem);
    }

    /** Asks the brokers, briefly. */
    Cluster.HostStatus ask() {
        Optional<LastContact> last = LastContact.read(log.directory());
        if (membership.isMoving()) {
            return of(last, 0, Optional.of("the move onto it has not finished"));
        }
        if (!anyBrokerListens(membership.address())) {
            return of(last, 0, Optional.of("no broker answers"));
        }
        try (TopicClient topic =
                new TopicClient(membership.address(), log.directory().file(), LONGEST_WAIT)) {
            long end = check(topic);
            long reached = Math.min(end, last.map(LastContact::reached).orElse(0L));
            LastContact now =
                    new LastContact(reached, end, log.options().clock().millis());
            return of(Optional.of(now), 0, Optional.empty());
        } catch (KafkaException e) {
            return of(last, 0, Optional.of("no answer (" + e.getMessage() + ")"));
        } catch (DiscontinuityException | FoldlogException e) {
            return of(last, 0, Optional.ofNullable(e.getMessage()));
        }
    }

    /** Returns the topic's end, or throws {@link DiscontinuityException} if the copy cannot go on with it. */
    long check(TopicClient topic) {
        long end = new Continuity(topic, membership, log).require(tip());
        // Looks for a fence in the two places where one is likely: at the next message that this host would read, since
        // a host stops just before a fence, and at the topic's end.
        long next = Math.max(
                membership.nextOffset(tip()),
                LastContact.read(log.directory()).map(LastContact::reached).orElse(0L));
        for (long offset : new TreeSet<>(List.of(next, end - 1))) {
            ConsumerRecord<byte[], byte[]> message = offset < next ? null : topic.read(offset);
            TopicAddress destination = message == null ? null : Fence.destination(message, membership.topicId());
            if (destination != null) {
                throw DiscontinuityException.moved(topic, destination);
            }
        }
        return end;
    }

    private Cluster.HostStatus of(Optional<LastContact> contact, long reached, Optional<String> problem) {
        long applied = Math.max(reached, membership.nextOffset(tip()));
        return new Cluster.HostStatus(
                membership.address().topic(),
                membership.address().bootstrap(),
                contact.map(heard -> Math.max(0, heard.end() - Math.max(applied, heard.reached())))
                        .orElse(0L),
                contact.map(heard -> Instant.ofEpochMilli(heard.timeMillis())),
                problem);
    }

    private Tip tip() {
        return new History(log).tipAt(log.visibleSeq());
    }

    /**
     * Tries a plain connection to each broker. If none is up this fails quickly, whereas Kafka's client would retry
     * until its timeout.
     */
    private static boolean anyBrokerListens(TopicAddress address) {
        return Arrays.stream(address.bootstrap().split(","))
                .map(String::strip)
                .parallel()
                .anyMatch(server -> {
                    try (Socket socket = new Socket()) {
                        socket.connect(
                                new InetSocketAddress(Utils.getHost(server), Utils.getPort(server)), CONNECT_MILLIS);
                        return true;
                    } catch (IOException e) {
                        return false;
                    }
                });
    }
}
