package dev.foldlog.internal.compactor.redact;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.compactor.publish.FileStamp;
import dev.foldlog.internal.compactor.publish.ReplacedFiles;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.style.Format;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.Replacement;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.adopt.AdoptOptions;
import dev.foldlog.internal.projector.document.FileText;
import dev.foldlog.internal.projector.state.Sandbox;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import org.jspecify.annotations.Nullable;

/** Takes an erased record out of the files in {@code kept/}. */
public final class KeptCopies {
    public final List<Path> rewritten = new ArrayList<>();
    public final List<Path> deleted = new ArrayList<>();

    private final StoreDirectory directory;
    private final Disk disk;
    private final Format format;
    private final KnownRecord record;
    private final List<RecordName> names;
    private final List<Path> unparsable = new ArrayList<>();

    public KeptCopies(StoreDirectory directory, Disk disk, Format format, Redaction redaction) {
        this.directory = directory;
        this.disk = disk;
        this.format = format;
        this.record = redaction.record;
        this.names = new ArrayList<>(record.names);
        names.addAll(redaction.conflicts.heldBack.values());
    }

    /**
     * Rewrites the copies that hold the record. Those that cannot be parsed are deleted, but only if the record is
     * known to have existed or they name its key, so that a mistyped key destroys nothing.
     *
     * @throws InvalidInputException if a copy is too large for the heap; it is left as it is
     */
    public void scrub(boolean historyHasRecord) throws IOException {
        // Stop watching the replaced files first. Otherwise rewriting one would be taken for a late save.
        ReplacedFiles replaced = new ReplacedFiles(directory);
        for (ReplacedFiles.Watched watched : replaced.list()) {
            replaced.forget(watched);
        }
        for (Path copy : Disk.list(directory.kept())) {
            try {
                scrub(copy);
            } catch (NoSuchFileException expected) {
                // The file has gone since the listing. It was a publisher's temporary link, or a dead process's draft
                // that the rewriting of another copy has swept away.
            } catch (OutOfMemoryError e) {
                throw unfinished(copy + " is too large for this JVM's heap; allow it more with -Xmx", e);
            } catch (InvalidInputException e) {
                throw unfinished(String.valueOf(e.getMessage()), e);
            }
        }
        for (Path copy : unparsable) {
            if ((historyHasRecord || !rewritten.isEmpty() || namesKey(copy)) && Files.deleteIfExists(copy)) {
                deleted.add(copy);
            }
        }
        disk.syncDirectory(directory.kept());
    }

    private static InvalidInputException unfinished(String problem, Throwable cause) {
        return new InvalidInputException(
                "the record is deleted, but not yet erased from its history: " + problem
                        + ", or remove that copy; then erase again",
                cause);
    }

    private boolean namesKey(Path copy) throws IOException {
        try (Scanner lines = new Scanner(new InputStreamReader(Files.newInputStream(copy), UTF_8))) {
            return lines.useDelimiter("[\n\0]+").tokens().anyMatch(record.keyAsWord.asPredicate());
        } catch (NoSuchFileException gone) {
            return false;
        }
    }

    /** A copy that held the record keeps its other data, but not its spelling. */
    private void scrub(Path copy) throws IOException {
        Json document = parse(copy);
        if (document == null) {
            unparsable.add(copy);
            return;
        }
        boolean changed = false;
        for (RecordName name : names) {
            changed |= !name.underOldParent() && record.removeBelow(name, "", document);
        }
        if (changed) {
            Replacement.write(disk, copy, directory, true, out -> write(copy, document.toBytes(), out));
            rewritten.add(copy);
        }
    }

    private @Nullable Json parse(Path copy) throws IOException {
        // This read is outside the try. A file that is too large to read may be valid, and must not be deleted as
        // unparsable.
        byte[] text = FileStamp.read(copy);
        try {
            return Json.of(FileText.data(copy.toString(), text, format));
        } catch (InvalidInputException unreadable) {
            return null;
        }
    }

    private void write(Path copy, byte[] json, OutputStream out) throws IOException {
        if (format == Format.JSON) {
            out.write(json);
            return;
        }
        List<Event> events = new ArrayList<>();
        FileText.adopt(
                copy, json, new AdoptOptions(Map.of(), AdoptOptions.Duplicates.LAST, Format.JSON, false), events::add);
        Sandbox state = new Sandbox(List.of());
        state.add(events);
        FileText.write(state.view(), format, out);
    }
}
