package dev.foldlog.internal.kafka;

import dev.foldlog.internal.api.settings.TopicAddress;

import dev.foldlog.error.DamagedException;
import dev.foldlog.internal.compactor.merge.ShellWords;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Says that a host's copy and its topic no longer share one history, or that the topic is closed. Users get it as a
 * {@link DamagedException}.
 */
final class DiscontinuityException extends RuntimeException {
    /** What happened. Each case needs a different remedy. */
    enum Reason {
        /** The topic is the store's, but lacks messages that this host has applied. */
        LOST_TAIL,
        /** The topic was deleted, was created again under the same name, or has lost its first messages. */
        LOST_TOPIC,
        /** The store has moved on to another topic. */
        MOVED
    }

    final Reason reason;

    /** The message without its advice. */
    final String what;

    /** Where the store has gone, if it has moved. */
    final transient @Nullable TopicAddress destination;

    private DiscontinuityException(Reason reason, String what, String wayBack) {
        this(reason, what, wayBack, null);
    }

    private DiscontinuityException(Reason reason, String what, String wayBack, @Nullable TopicAddress destination) {
        super(what + "; " + wayBack);
        this.reason = reason;
        this.what = what;
        this.destination = destination;
    }

    static DiscontinuityException lostTail(String topic, Path file, long firstSeq, long lastSeq) {
        return new DiscontinuityException(
                Reason.LOST_TAIL,
                "the topic " + topic + " has lost messages, and only this host has " + seqs(firstSeq, lastSeq),
                "`foldlog repair " + ShellWords.quote(file.toString()) + "` joins it again and brings that back");
    }

    static DiscontinuityException sentAgain(String topic, Path file) {
        return new DiscontinuityException(
                Reason.LOST_TAIL,
                "the topic " + topic + " has lost messages, and has been sent them again",
                "`foldlog repair " + ShellWords.quote(file.toString()) + "` joins it again");
    }

    static DiscontinuityException lostTopic(String topic, Path file, String how) {
        return new DiscontinuityException(
                Reason.LOST_TOPIC,
                "the topic " + topic + " has lost messages: " + how,
                "this host's copy is whole, and `" + init(file, "HOST:PORT", "NEW")
                        + "`, run with one new topic on each host in turn, brings back all that they have");
    }

    static DiscontinuityException moved(String topic, Path file, TopicAddress to) {
        return new DiscontinuityException(
                Reason.MOVED,
                "the store has moved from the topic " + topic,
                "`" + init(file, ShellWords.quote(to.bootstrap()), ShellWords.quote(to.topic())) + "` follows it",
                to);
    }

    static String seqs(long firstSeq, long lastSeq) {
        return firstSeq == lastSeq ? "seq " + firstSeq : "seqs " + firstSeq + " to " + lastSeq;
    }

    DamagedException forUsers() {
        return new DamagedException(String.valueOf(getMessage()));
    }

    private static String init(Path file, String bootstrap, String topic) {
        return "foldlog init " + ShellWords.quote(file.toString()) + " --kafka " + bootstrap + " --topic " + topic;
    }
}
