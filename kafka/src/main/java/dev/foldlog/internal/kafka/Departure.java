package dev.foldlog.internal.kafka;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.api.settings.Settings;
import dev.foldlog.internal.api.settings.TopicAddress;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.base.advice.Advice;
import dev.foldlog.internal.log.disk.StoreDirectory;
import java.time.Duration;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Takes a host off its topic, after applying every message that can still be read from it. */
final class Departure {
    /** The condition in which the topic was found. */
    private enum TopicCondition {
        /** The topic works, and other hosts may be writing to it. */
        OPEN,
        /**
         * The topic works, but has lost messages that this host applied, so the host cannot catch up before a repair.
         */
        DIVERGED,
        UNREACHABLE,
        LOST,
        CLOSED
    }

    private final StoreDirectory directory;
    private final Membership membership;
    private final Settings settings;
    private final TopicCondition condition;
    private String trouble = "";
    private @Nullable TopicAddress destination;

    /** Catches up as far as that is possible. */
    Departure(StoreDirectory directory, Membership membership, Settings settings) {
        this.directory = directory;
        this.membership = membership;
        this.settings = settings;
        this.condition = catchUp();
    }

    /** Refuses a move that could leave hosts writing to two topics. */
    void requireMayMove(TopicAddress to, boolean seeds) {
        String from =
                directory.file() + " is on the topic " + membership.address().topic();
        switch (condition) {
            case OPEN ->
                throw new InvalidInputException(from + ", which other hosts may be using; " + Advice.FORCE_MOVE
                        + " to close it and move the store to " + to.topic());
            case UNREACHABLE ->
                throw new InvalidInputException(from + ", which cannot be reached (" + trouble
                        + "); if it is gone for good, " + Advice.FORCE_MOVE + ", and move every host");
            case DIVERGED -> throw repairFirst();
            case CLOSED -> {
                if (seeds && !requireNonNull(destination).topic().equals(to.topic())) {
                    throw new InvalidInputException(trouble + "; only if that move was cut short, " + Advice.FORCE_MOVE
                            + " to start " + to.topic() + " from this copy");
                }
            }
            case LOST -> {}
        }
    }

    /** Refuses to keep a copy that may lack acknowledged writes. */
    void requireMayLeave() {
        if (condition == TopicCondition.DIVERGED) {
            throw repairFirst();
        }
        if (condition == TopicCondition.UNREACHABLE) {
            throw new InvalidInputException(directory.file() + " cannot catch up with the topic "
                    + membership.address().topic() + " (" + trouble
                    + "); " + Advice.FORCE + " to leave with this copy as it is");
        }
    }

    /** Closes an open topic by sending a {@link Fence}, and then applies every message before the fence. */
    void close(TopicAddress to) {
        if (condition == TopicCondition.OPEN || condition == TopicCondition.DIVERGED) {
            Duration timeout = settings.log().timeout();
            try (TopicClient topic = new TopicClient(membership.address(), directory.file(), timeout);
                    KafkaProducer<byte[], byte[]> producer = topic.producer()) {
                topic.explaining(
                        () -> TopicClient.await(topic.send(producer, Fence.encode(membership.topicId(), to), null)));
            }
            if (catchUp() == TopicCondition.UNREACHABLE) {
                throw new StoreIoException("the topic " + membership.address().topic()
                        + " is closed, but its last writes have not arrived (" + trouble + "); run this again");
            }
        }
    }

    private InvalidInputException repairFirst() {
        return new InvalidInputException(trouble + "; do that first, or " + Advice.FORCE
                + " to go on without what the other hosts have written since");
    }

    private TopicCondition catchUp() {
        try (StoreReader reader = StoreReader.open(directory.file(), settings.local());
                TopicLink link = new TopicLink(reader.log(), reader.projector())) {
            link.catchUp();
            return TopicCondition.OPEN;
        } catch (DiscontinuityException e) {
            trouble = String.valueOf(e.getMessage());
            destination = e.destination;
            return switch (e.reason) {
                case LOST_TAIL -> TopicCondition.DIVERGED;
                case LOST_TOPIC -> TopicCondition.LOST;
                case MOVED -> TopicCondition.CLOSED;
            };
        } catch (KafkaException | StoreIoException | InvalidInputException e) {
            trouble = String.valueOf(e.getMessage());
            return TopicCondition.UNREACHABLE;
        }
    }
}
