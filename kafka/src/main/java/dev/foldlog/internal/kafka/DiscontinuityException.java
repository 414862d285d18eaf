package dev.foldlog.internal.kafka;

import dev.foldlog.error.DamagedException;
import dev.foldlog.internal.api.settings.TopicAddress;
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

    private DiscontinuityException(Reason reason, String what, String wayBack, @Nullable TopicAddress destination) {
        super(what + "; " + wayBack);
        this.reason = reason;
        this.what = what;
        this.destination = destination;
    }

    static DiscontinuityException lostTail(TopicClient topic, long firstSeq, long lastSeq) {
        return repairable(
                topic, "only this host has " + seqs(firstSeq, lastSeq), "joins it again and brings that back");
    }

    static DiscontinuityException sentAgain(TopicClient topic) {
        return repairable(topic, "has been sent them again", "joins it again");
    }

    static DiscontinuityException lostTopic(TopicClient topic, String how) {
        String what = "the topic " + topic.name() + " has lost messages: " + how;
        String wayBack = "this host's copy is whole, and `" + init(topic.file, "HOST:PORT", "NEW")
                + "`, run with one new topic on each host in turn, brings back all that they have";
        return new DiscontinuityException(Reason.LOST_TOPIC, what, wayBack, null);
    }

    static DiscontinuityException moved(TopicClient topic, TopicAddress to) {
        String what = "the store has moved from the topic " + topic.name();
        String command = init(topic.file, ShellWords.quote(to.bootstrap()), ShellWords.quote(to.topic()));
        return new DiscontinuityException(Reason.MOVED, what, "`" + command + "` follows it", to);
    }

    private static DiscontinuityException repairable(TopicClient topic, String detail, String repairDoes) {
        String what = "the topic " + topic.name() + " has lost messages, and " + detail;
        String wayBack = "`foldlog repair " + ShellWords.quote(topic.file.toString()) + "` " + repairDoes;
        return new DiscontinuityException(Reason.LOST_TAIL, what, wayBack, null);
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
