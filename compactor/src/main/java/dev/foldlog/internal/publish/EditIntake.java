package dev.foldlog.internal.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.bytes.Digests;
import dev.foldlog.internal.disk.StoreDirectory;
import dev.foldlog.internal.document.FileText;
import dev.foldlog.internal.entry.Entry;
import dev.foldlog.internal.history.History;
import dev.foldlog.internal.json.Json;
import dev.foldlog.internal.layout.Shape;
import dev.foldlog.internal.lock.Patience;
import dev.foldlog.internal.log.LogOptions;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.merge.OutsideEdit;
import dev.foldlog.internal.operation.Operation;
import dev.foldlog.internal.operation.Request;
import dev.foldlog.internal.operation.Result;
import dev.foldlog.internal.operation.SetHidden;
import dev.foldlog.internal.state.Projector;
import dev.foldlog.internal.state.View;
import dev.foldlog.internal.transaction.Origin;
import dev.foldlog.internal.write.Appender;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** Keeps a file that another program has changed, and merges it into the log. The caller holds the job lock. */
public final class EditIntake {
    /** For {@link #takeIn}: no job has vouched for the edit. */
    public static final long NO_JOB = -1;

    private static final String OTHERS_LOCK = "othersLock";
    private static final String LAST_EDIT = "lastEdit";
    private static final long TRANSACTION_BYTES = 16 << 20;

    /** How long a file must stay the same before it is read, and before it is given up as unreadable. */
    private static final Duration QUIET = Duration.ofMillis(50);

    private static final Duration QUIET_IF_UNREADABLE = Duration.ofSeconds(1);

    private final StoreDirectory directory;
    private final LogReader log;
    private final LogOptions options;
    private final Projector projector;
    private final Appender writer;

    EditIntake(LogReader log, Projector projector, Appender writer) {
        this.directory = log.directory();
        this.log = log;
        this.options = log.options();
        this.projector = projector;
        this.writer = writer;
    }

    /** Returns the declaration that every other writer takes {@code FILE.lock}, or that not all do. */
    public static Operation declareOthersLock(boolean theyDo) {
        return new SetHidden(
                "init",
                SetHidden.SETTINGS,
                OTHERS_LOCK,
                Boolean.toString(theyDo).getBytes(UTF_8));
    }

    /**
     * Returns false if the file is still changing.
     *
     * @param jobNote the number of the note that was the last when a job which vouches for the edit began
     */
    boolean takeIn(Path edited, FileVersion seen, PublishNotes notes, long jobNote) throws IOException {
        View now = projector.current();
        Entry declared = now.get(SetHidden.SETTINGS, OTHERS_LOCK);
        boolean othersLock = declared != null && Json.of(declared.value()).isTrue();
        boolean trusted = othersLock || jobNote != NO_JOB;
        PublishNotes.Note last = notes.lastDone();
        // After a crash between the merge and the publish, merging again would undo the writes since.
        byte[] identity = Json.string((last == null ? -1 : last.number()) + ":"
                        + HexFormat.of().formatHex(seen.digest()))
                .toBytes();
        Entry lastEdit = now.get(SetHidden.SETTINGS, LAST_EDIT);
        if (lastEdit != null && Arrays.equals(lastEdit.value(), identity)) {
            return true;
        }
        if (!staysFor(trusted ? Duration.ZERO : QUIET, seen, edited)) {
            return false;
        }
        byte[] text = FileStamp.read(edited);
        if (!Arrays.equals(Digests.sha256().digest(text), seen.digest())) {
            return false;
        }
        byte[] data;
        try {
            data = readData(text, now);
        } catch (InvalidInputException e) {
            if (!staysFor(trusted ? Duration.ZERO : QUIET_IF_UNREADABLE, seen, edited)) {
                return false;
            }
            options.warnings()
                    .accept(e.getMessage() + "; it is kept as " + keep(text, "corrupt")
                            + ", and published again from its log");
            return true;
        }
        Path kept = keep(text, "edited");
        List<Long> versions = notes.versionSeqs(
                jobNote != NO_JOB ? jobNote : othersLock && last != null ? last.number() : 0, log.baseSeq());
        OutsideEdit edit = new OutsideEdit(
                projector,
                new History(log),
                data,
                versions,
                trusted,
                kept.getFileName().toString());
        List<Operation> steps = edit.steps();
        steps.add(new SetHidden("edit", SetHidden.SETTINGS, LAST_EDIT, identity));
        report(commit(steps), trusted, kept);
        return true;
    }

    private byte[] readData(byte[] text, View now) {
        byte[] data = FileText.data(
                directory.file().toString(), text, now.layout().envelope().format());
        Shape root = now.layout().requireShape("");
        if (root.isArray() != (data[0] == '[')) {
            throw new InvalidInputException(
                    directory.file() + " holds " + Json.of(data).kind() + ", but the store is an "
                            + root.kind().label());
        }
        return data;
    }

    /** An edit too large for one transaction takes several. */
    private List<Result> commit(List<Operation> steps) {
        List<Result> results = new ArrayList<>();
        while (results.size() < steps.size()) {
            int end = results.size();
            for (long weight = 0; end < steps.size() && weight < TRANSACTION_BYTES; end++) {
                weight += 200 + steps.get(end).weightBytes();
            }
            results.addAll(writer.write(new Request(
                            steps.subList(results.size(), end), Origin.here().with("outside", null), null))
                    .results());
        }
        return results;
    }

    private void report(List<Result> results, boolean trusted, Path kept) {
        long applied = results.stream()
                .filter(result -> (result.version() & OutsideEdit.APPLIED) != 0)
                .count();
        long listed = results.stream()
                .filter(result -> (result.version() & OutsideEdit.LISTED) != 0)
                .count();
        if (listed > 0 || !trusted) {
            options.warnings()
                    .accept(directory.file() + " was changed by another program, and that version is kept as " + kept
                            + ", with " + applied + " of its changes taken in"
                            + (listed == 0
                                    ? ""
                                    : " and " + listed + " held back; see `foldlog conflicts " + directory.file()
                                            + "`"));
        }
    }

    private Path keep(byte[] text, String reason) throws IOException {
        return directory.keep(
                options.disk(),
                directory.file().getFileName().toString(),
                reason,
                options.clock().instant(),
                new ByteArrayInputStream(text));
    }

    private static boolean staysFor(Duration quiet, FileVersion seen, Path file) throws IOException {
        for (Patience patience = new Patience(quiet); FileStamp.unchanged(seen.stamp(), file); ) {
            if (!patience.pause()) {
                return true;
            }
        }
        return false;
    }
}
