package dev.foldlog.internal.retain;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.archive.ArchiveReader;
import dev.foldlog.internal.archive.Base;
import dev.foldlog.internal.archive.Pieces;
import dev.foldlog.internal.bytes.Digests;
import dev.foldlog.internal.disk.Disk;
import dev.foldlog.internal.disk.Replacement;
import dev.foldlog.internal.disk.StoreDirectory;
import dev.foldlog.internal.document.AdoptOptions;
import dev.foldlog.internal.document.FileText;
import dev.foldlog.internal.frame.Frame;
import dev.foldlog.internal.history.History;
import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.layout.Format;
import dev.foldlog.internal.log.Archives;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.publish.FileStamp;
import dev.foldlog.internal.publish.ReplacedFiles;
import dev.foldlog.internal.publish.Witnesses;
import dev.foldlog.internal.state.Sandbox;
import dev.foldlog.internal.transaction.Event;
import dev.foldlog.internal.transaction.LoggedTransaction;
import dev.foldlog.internal.transaction.Origin;
import dev.foldlog.internal.transaction.TransactionDecoder;
import dev.foldlog.internal.transaction.TransactionEncoder;
import dev.foldlog.internal.write.Appender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/**
 * Removes a record that has been deleted from all history. The caller holds the archive and checkpoint guards.
 *
 * <table>
 * <caption>The steps. After a crash at any, the store verifies, and erasing again does the rest.</caption>
 * <tr><td>1. Archive the whole log, and find the events.</td></tr>
 * <tr><td>2. Log which they are, with the digest of whatever replaces each.</td></tr>
 * <tr><td>3. Write each archive again that holds one, under its own name.</td></tr>
 * <tr><td>4. Take the record out of the copies in kept/, and delete those that cannot be parsed.</td></tr>
 * </table>
 */
public final class Erasure {
    private static final int MARKS_PER_ENTRY = 50_000;

    /** What an erasure did. */
    public record Report(SortedSet<Long> seqs, long events, List<Path> rewritten, List<Path> deleted) {}

    private final LogReader log;
    private final StoreDirectory directory;
    private final Redaction redaction;
    private final Format format;
    private final TransactionDecoder decoder = new TransactionDecoder();

    /** By seq and then index, what replaces each event: in the log, and in the base. */
    private final NavigableMap<Long, Map<Integer, byte[]>> inLog = new TreeMap<>();

    private final NavigableMap<Long, Map<Integer, byte[]>> inBase = new TreeMap<>();

    /** Whether an earlier erasure may have stopped before its last step. Otherwise a key that was never there changes nothing. */
    private boolean resumes;

    Erasure(LogReader log, Redaction redaction, Format format) {
        this.log = log;
        this.directory = log.directory();
        this.redaction = redaction;
        this.format = format;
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
        forEachTransaction(
                baseSeq, lastSeq, (found, transaction) -> transaction.events().forEach(redaction::learn));
        forEachTransaction(baseSeq, lastSeq, this::find);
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
                    List.of(new Event(Event.Kind.ERASURE, "erase", Event.HISTORY, "", entry.toBytes())));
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
        Report report = new Report(
                marks.stream().map(Map.Entry::getKey).collect(Collectors.toCollection(TreeSet::new)),
                marks.size(),
                new ArrayList<>(),
                new ArrayList<>());
        // Rewriting a copy would pass for a late save.
        ReplacedFiles replaced = new ReplacedFiles(directory);
        for (ReplacedFiles.Watched watched : replaced.list()) {
            replaced.forget(watched);
        }
        for (Path copy : marks.isEmpty() && !resumes ? List.<Path>of() : Disk.list(directory.kept())) {
            scrub(copy, report);
        }
        // A power loss must not bring back a file that was only unlinked.
        for (Path changed : List.of(directory.log(), directory.archive(), directory.kept())) {
            log.options().disk().syncDirectory(changed);
        }
        return report;
    }

    private static boolean holdsMore(Pieces.Piece piece) throws IOException {
        try (ArchiveReader reader = new ArchiveReader(piece.file())) {
            return reader.lastSeqBefore(Long.MAX_VALUE, 0) > piece.lastSeq();
        }
    }

    private void forEachTransaction(
            long baseSeq, long lastSeq, BiConsumer<Map<Long, Map<Integer, byte[]>>, LoggedTransaction> action)
            throws IOException {
        if (baseSeq > 0) {
            try (Base.Reader base = new Base.Reader(directory, baseSeq)) {
                for (Frame frame = base.nextFrame(); frame != null; frame = base.nextFrame()) {
                    frame.forEachTransaction(decoder, 0, transaction -> action.accept(inBase, transaction));
                }
            }
        }
        try (History.Reader reader = new History(log).after(baseSeq)) {
            reader.readTo(lastSeq, transaction -> action.accept(inLog, transaction));
        }
    }

    private void find(Map<Long, Map<Integer, byte[]>> found, LoggedTransaction transaction) {
        boolean related = false;
        resumes |= transaction.events().stream().anyMatch(event -> event.kind() == Event.Kind.ERASED);
        for (int index = 0; index < transaction.events().size(); index++) {
            Event event = transaction.events().get(index);
            boolean covered = redaction.covers(event);
            Event rest = covered ? null : redaction.without(event, related);
            if (covered || rest != null) {
                related = true;
                found.computeIfAbsent(transaction.seq(), seq -> new TreeMap<>())
                        .put(index, rest == null ? new byte[0] : TransactionEncoder.sealed(rest));
            }
        }
    }

    private static Frame blank(Frame frame, NavigableMap<Long, Map<Integer, byte[]>> found) {
        return found.subMap(frame.firstSeq(), true, frame.lastSeq(), true).isEmpty()
                ? frame
                : frame.edited((seq, from, to) ->
                        TransactionEncoder.erase(frame.array(), from, to, found.getOrDefault(seq, Map.of())));
    }

    /** A copy that held the record keeps its other data, but not its spelling. */
    private void scrub(Path copy, Report report) throws IOException {
        Json document;
        try {
            document = Json.of(FileText.data(copy.toString(), FileStamp.read(copy), format));
        } catch (InvalidInputException unreadable) {
            Files.delete(copy);
            report.deleted.add(copy);
            return;
        }
        if (redaction.removeBelow("", document)) {
            Sandbox state = new Sandbox(List.of());
            List<Event> events = new ArrayList<>();
            FileText.adopt(
                    copy,
                    document.toBytes(),
                    new AdoptOptions(Map.of(), AdoptOptions.Duplicates.LAST, Format.JSON, false),
                    events::add);
            state.add(events);
            Replacement.write(
                    log.options().disk(), copy, directory, true, out -> FileText.write(state.view(), format, out));
            report.rewritten.add(copy);
        }
    }
}
