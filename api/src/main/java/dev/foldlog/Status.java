package dev.foldlog;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The state of a store at one moment: its log, file, collections, queues and locks.
 *
 * @param prunedSeq the last seq that was pruned, or 0
 * @param head the seq of the last transaction
 * @param fileSeq the seq that the file shows
 * @param fileProblem why the file cannot be taken in, with the line and column, if it is {@link FileState#UNREADABLE}
 * @param cursors the last seq that each named cursor has dealt with
 * @param appendLock who holds {@code append.lock}, if anyone does
 * @param jobLock who holds {@code FILE.lock}, if anyone does
 * @param topic for a store on Kafka, how far this host is behind the topic. All the other components describe this
 *     host's copy, without catching up first.
 */
public record Status(
        Path file,
        String format,
        long prunedSeq,
        long head,
        long fileSeq,
        FileState fileState,
        Optional<String> fileProblem,
        long fileBytes,
        long logBytes,
        long archiveBytes,
        long checkpointBytes,
        long keptBytes,
        List<CollectionInfo> collections,
        List<QueueStatus> queues,
        Map<String, Long> cursors,
        long conflicts,
        Optional<String> appendLock,
        Optional<String> jobLock,
        Optional<Topic> topic) {
    /** How the file relates to the log. */
    public enum FileState {
        CURRENT,
        LAGGING,
        /** Another program changed it, and that has not been taken in yet. */
        EDITED,
        MISSING,
        /** Someone saved a version that does not parse. */
        UNREADABLE
    }

    /**
     * One collection.
     *
     * @param kind {@code object} or {@code array}
     * @param keyField the field that holds each item's key, if one does
     */
    public record CollectionInfo(String name, String kind, Optional<String> keyField, long records) {}

    /**
     * The state of this host's connection to its Kafka topic.
     *
     * @param lag how many messages this host had not read at the last contact
     * @param problem why this host cannot go on, for now or for good
     */
    public record Topic(
            String name, String bootstrap, long lag, Optional<Instant> lastContact, Optional<String> problem) {}

    /** Returns how many transactions the file is behind. */
    public long lag() {
        return head - fileSeq;
    }
}
