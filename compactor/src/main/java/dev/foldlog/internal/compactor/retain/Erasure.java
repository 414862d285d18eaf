package dev.foldlog.internal.compactor.retain;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.compactor.redact.KeptCopies;
import dev.foldlog.internal.compactor.redact.PastEvents;
import dev.foldlog.internal.compactor.redact.RecordName;
import dev.foldlog.internal.compactor.redact.Redaction;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.archive.ArchiveReader;
import dev.foldlog.internal.log.archive.Pieces;
import dev.foldlog.internal.log.disk.AccessTemplate;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.maintenance.Archives;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.log.transaction.TransactionEncoder;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.layout.Layout;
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
 * <caption>The steps. After a crash at any step the store still verifies, and erasing again finishes.</caption>
 * <tr><td>1. Archive the whole log, and find the events.</td></tr>
 * <tr><td>2. Scrub the copies in kept/, while the history can still tell what the record looked like.</td></tr>
 * <tr><td>3. Log which events they are, with the digest of whatever replaces each.</td></tr>
 * <tr><td>4. Rewrite each archive that holds such an event, under its own name, oldest first.</td></tr>
 * </table>
 */
public final class Erasure {
    private static final int MARKS_PER_ENTRY = 50_000;

    /**
     * What an erasure did.
     *
     * @param seqs the transactions that it changed
     * @param events how many events it blanked or replaced
     * @param rewritten the copies in {@code kept/} from which it removed the record
     * @param deleted the copies that it deleted, because they could not be parsed
     */
    public record Removed(SortedSet<Long> seqs, long events, List<Path> rewritten, List<Path> deleted) {}

    private final LogReader log;
    private final Document document;
    private final String collection;
    private final String key;

    /** What replaces each event of the log, by seq and then by index. No bytes means that the event is blanked. */
    private final NavigableMap<Long, Map<Integer, byte[]>> inLog = new TreeMap<>();

    /** The same for the events of the base, which replaces pruned history. */
    private final NavigableMap<Long, Map<Integer, byte[]>> inBase = new TreeMap<>();

    /**
     * {@code collection} and {@code key} are as the log stores them. {@code document} is the state before the delete.
     */
    Erasure(LogReader log, Document document, String collection, String key) {
        this.log = log;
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

    /** Returns the prefix of the marks of events in the base, whose transactions have a numbering of their own. */
    public static String baseMark(long baseSeq) {
        return baseSeq + "/";
    }

    /** Erases up to {@code lastSeq}. Whatever is written under the key after that is new data, and stays. */
    Removed run(Appender writer, long lastSeq, Origin origin) throws IOException {
        StoreDirectory directory = log.directory();
        Disk disk = log.options().disk();
        Archives archives = new Archives(log);
        archives.archiveAll();
        long baseSeq = log.baseSeq();
        PastEvents past = new PastEvents(log, baseSeq, lastSeq);
        Layout layout = document.view().layout();
        Redaction redaction = new Redaction(past, collection, key, layout);
        redaction.names().forEach(this::refuseIfAlive);
        past.forEach(logged -> find(redaction, logged));
        AccessTemplate.sweep(directory);
        KeptCopies copies = new KeptCopies(directory, disk, layout.envelope().format(), redaction);
        copies.scrub(!inLog.isEmpty() || !inBase.isEmpty());
        List<Map.Entry<Long, String>> marks = new ArrayList<>();
        inBase.forEach((seq, events) -> events.forEach((index, replacement) ->
                marks.add(Map.entry(baseSeq, mark(baseMark(baseSeq), seq, index, replacement)))));
        inLog.forEach((seq, events) ->
                events.forEach((index, replacement) -> marks.add(Map.entry(seq, mark("", seq, index, replacement)))));
        for (int from = 0; from < marks.size(); from += MARKS_PER_ENTRY) {
            List<Map.Entry<Long, String>> part = marks.subList(from, Math.min(marks.size(), from + MARKS_PER_ENTRY));
            List<Long> seqs = part.stream().map(Map.Entry::getKey).distinct().toList();
            Json entry = Json.object()
                    .with("seqs", Json.array(seqs, Json::number))
                    .with("events", Json.array(part, mark -> Json.string(mark.getValue())));
            Event listing = new Event(Event.Kind.ERASURE, Cause.ERASE, Event.HISTORY, "", entry.toBytes());
            Retention.log(writer, origin, listing);
        }
        if (!inBase.isEmpty()) {
            archives.rewriteBase(baseSeq, frame -> blank(frame, inBase));
        }
        for (Pieces.Piece piece : Pieces.list(directory).live()) {
            long firstSeq = piece.id().firstSeq();
            // An archive's file may still hold transactions that a repair or a prune has cut off, and the record may be
            // in those. So an archive that spans a cut is always written again.
            if (piece.archived()
                    && (firstSeq <= baseSeq || holdsMore(piece) || hasAny(inLog, firstSeq, piece.lastSeq()))) {
                archives.rewrite(piece, frame -> blank(frame, inLog));
            }
        }
        Pieces.sweep(directory, disk);
        // A power loss must not bring back a file that was only unlinked.
        for (Path changed : List.of(directory.path(), directory.log(), directory.archive())) {
            disk.syncDirectory(changed);
        }
        SortedSet<Long> changedSeqs =
                marks.stream().map(Map.Entry::getKey).collect(Collectors.toCollection(TreeSet::new));
        return new Removed(changedSeqs, marks.size(), List.copyOf(copies.rewritten), List.copyOf(copies.deleted));
    }

    /**
     * Refuses to erase a live record that the given key meant in the past. Such a key is easily given by mistake, and
     * an erasure cannot be undone.
     */
    private void refuseIfAlive(RecordName name) {
        Pointer place = Pointer.stored(name.collection());
        String present = name.key();
        if (name.to() == RecordName.NOW
                && present != null
                && !name.is(collection, key)
                && document.get(place, present) != null) {
            throw new InvalidInputException(Pointer.stored(collection).describeRecord(key)
                    + " is an old key of the record that is now " + place.describeRecord(present)
                    + "; erase it by that key, which reaches its whole history");
        }
    }

    private static boolean holdsMore(Pieces.Piece piece) throws IOException {
        try (ArchiveReader reader = new ArchiveReader(piece.file())) {
            return reader.lastSeqBefore(Long.MAX_VALUE, 0) > piece.lastSeq();
        }
    }

    private void find(Redaction redaction, PastEvents.Logged logged) {
        byte[] replacement = redaction.replacementFor(logged);
        if (replacement != null) {
            (logged.inBase() ? inBase : inLog)
                    .computeIfAbsent(logged.seq(), seq -> new TreeMap<>())
                    .put(logged.index(), replacement);
        }
    }

    private static boolean hasAny(NavigableMap<Long, ?> found, long firstSeq, long lastSeq) {
        return !found.subMap(firstSeq, true, lastSeq, true).isEmpty();
    }

    private static Frame blank(Frame frame, NavigableMap<Long, Map<Integer, byte[]>> found) {
        if (!hasAny(found, frame.firstSeq(), frame.lastSeq())) {
            return frame;
        }
        return frame.edited((seq, from, to) ->
                TransactionEncoder.erase(frame.array(), from, to, found.getOrDefault(seq, Map.of())));
    }
}
