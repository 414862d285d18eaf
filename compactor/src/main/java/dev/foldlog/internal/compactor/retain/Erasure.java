package dev.foldlog.internal.compactor.retain;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.compactor.publish.Witnesses;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.Archives;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.archive.ArchiveReader;
import dev.foldlog.internal.log.archive.Pieces;
import dev.foldlog.internal.log.disk.AccessTemplate;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.log.transaction.TransactionEncoder;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.requests.RequestIds;
import dev.foldlog.internal.writer.commit.Appender;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Removes a record that has been deleted from all history. The caller holds the archive and checkpoint guards.
 *
 * <table>
 * <caption>The steps. After a crash at any, the store verifies, and erasing again does the rest.</caption>
 * <tr><td>1. Archive the whole log, and find the events.</td></tr>
 * <tr><td>2. Scrub the copies in kept/, while the history can still tell what the record looked like.</td></tr>
 * <tr><td>3. Log which events they are, with the digest of whatever replaces each.</td></tr>
 * <tr><td>4. Write each archive again that holds one, under its own name, oldest first.</td></tr>
 * </table>
 */
public final class Erasure {
    private static final int MARKS_PER_ENTRY = 50_000;

    /** What an erasure did. */
    public record Report(SortedSet<Long> seqs, long events, List<Path> rewritten, List<Path> deleted) {}

    private final LogReader log;
    private final StoreDirectory directory;
    private final Document document;
    private final String collection;
    private final String key;

    /** By seq and then index, what replaces each event: in the log, and in the base. */
    private final NavigableMap<Long, Map<Integer, byte[]>> inLog = new TreeMap<>();

    private final NavigableMap<Long, Map<Integer, byte[]>> inBase = new TreeMap<>();

    /** Whether an earlier event of the transaction that is being read holds the record. */
    private boolean related;

    /** {@code collection} and {@code key} are as the log spells them, and {@code document} is the state before. */
    Erasure(LogReader log, Document document, String collection, String key) {
        this.log = log;
        this.directory = log.directory();
        this.document = document;
        this.collection = collection;
        this.key = key;
    }

    /** Returns how an erasure names an event: {@code SEQ.INDEX}, and {@code :DIGEST} if something replaces it. */
    public static String mark(String prefix, long seq, int index, byte[] replacement) {
        return prefix + seq + "." + index
                + (replacement.length == 0
                        ? ""
                        : ":" + HexFormat.of().formatHex(Digests.sha256().digest(replacement)));
    }

    public static String baseMark(long baseSeq) {
        return baseSeq + "/";
    }

    /** Erases up to {@code lastSeq}. What is written under the key after that is new data. */
    Report run(Appender writer, long lastSeq, Origin origin) throws IOException {
        Archives archives = new Archives(log);
        archives.archiveAll(() -> Witnesses.highestSeq(directory));
        long baseSeq = log.baseSeq();
        PastEvents past = new PastEvents(log, baseSeq, lastSeq);
        Layout layout = document.view().layout();
        Redaction redaction = new Redaction(past, collection, key, layout);
        redaction.names().forEach(this::refuseIfAlive);
        past.forEach(logged -> find(redaction, logged));
        AccessTemplate.sweep(directory);
        KeptCopies copies = new KeptCopies(
                directory, log.options().disk(), layout.envelope().format(), redaction);
        copies.scrub(!inLog.isEmpty() || !inBase.isEmpty());
        List<Map.Entry<Long, String>> marks = new ArrayList<>();
        inBase.forEach((seq, events) -> events.forEach((index, replacement) ->
                marks.add(Map.entry(baseSeq, mark(baseMark(baseSeq), seq, index, replacement)))));
        inLog.forEach((seq, events) ->
                events.forEach((index, replacement) -> marks.add(Map.entry(seq, mark("", seq, index, replacement)))));
        for (int from = 0; from < marks.size(); from += MARKS_PER_ENTRY) {
            List<Map.Entry<Long, String>> part = marks.subList(from, Math.min(marks.size(), from + MARKS_PER_ENTRY));
            Json entry = Json.object()
                    .with(
                            "seqs",
                            Json.array(
                                    part.stream()
                                            .map(Map.Entry::getKey)
                                            .distinct()
                                            .toList(),
                                    Json::number))
                    .with("events", Json.array(part, mark -> Json.string(mark.getValue())));
            Retention.log(
                    writer,
                    origin,
                    List.of(new Event(Event.Kind.ERASURE, Cause.ERASE, Event.HISTORY, "", entry.toBytes())));
        }
        if (!inBase.isEmpty()) {
            archives.rewriteBase(baseSeq, frame -> blank(frame, inBase));
        }
        for (Pieces.Piece piece : Pieces.list(directory).live()) {
            // What a repair or a prune has cut off an archive is still in its file, so those at a cut are written
            // anyway.
            if (piece.archived()
                    && (piece.id().firstSeq() <= baseSeq
                            || holdsMore(piece)
                            || !inLog.subMap(piece.id().firstSeq(), true, piece.lastSeq(), true)
                                    .isEmpty())) {
                archives.rewrite(piece, frame -> blank(frame, inLog));
            }
        }
        Pieces.sweep(directory, log.options().disk());
        // A power loss must not bring back a file that was only unlinked.
        for (Path changed : List.of(directory.path(), directory.log(), directory.archive())) {
            log.options().disk().syncDirectory(changed);
        }
        return new Report(
                marks.stream().map(Map.Entry::getKey).collect(Collectors.toCollection(TreeSet::new)),
                marks.size(),
                List.copyOf(copies.rewritten),
                List.copyOf(copies.deleted));
    }

    /** An old key is easily given by mistake, and the row that it once meant is not destroyed on such a guess. */
    private void refuseIfAlive(RecordName name) {
        Pointer place = Pointer.stored(name.collection());
        String present = name.key();
        if (name.to() == RecordName.NOW
                && present != null
                && !name.is(collection, key)
                && document.get(place, present) != null) {
            throw new InvalidInputException(Pointer.stored(collection).describe(key)
                    + " is an old key of the record that is now " + place.describe(present)
                    + "; erase it by that key, which reaches its whole history");
        }
    }

    private static boolean holdsMore(Pieces.Piece piece) throws IOException {
        try (ArchiveReader reader = new ArchiveReader(piece.file())) {
            return reader.lastSeqBefore(Long.MAX_VALUE, 0) > piece.lastSeq();
        }
    }

    private void find(Redaction redaction, PastEvents.Logged logged) {
        related &= logged.index() > 0;
        boolean covered = redaction.covers(logged);
        Event rest = covered ? null : redaction.without(logged, related);
        if (covered || rest != null) {
            related |= !RequestIds.holdsReplies(logged.event().collection());
            (logged.inBase() ? inBase : inLog)
                    .computeIfAbsent(logged.seq(), seq -> new TreeMap<>())
                    .put(logged.index(), rest == null ? new byte[0] : TransactionEncoder.sealed(rest));
        }
    }

    private static Frame blank(Frame frame, NavigableMap<Long, Map<Integer, byte[]>> found) {
        return found.subMap(frame.firstSeq(), true, frame.lastSeq(), true).isEmpty()
                ? frame
                : frame.edited((seq, from, to) ->
                        TransactionEncoder.erase(frame.array(), from, to, found.getOrDefault(seq, Map.of())));
    }
}
