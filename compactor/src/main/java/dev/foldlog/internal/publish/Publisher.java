package dev.foldlog.internal.publish;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.bytes.Digests;
import dev.foldlog.internal.disk.Access;
import dev.foldlog.internal.disk.Disk;
import dev.foldlog.internal.disk.NewFile;
import dev.foldlog.internal.disk.StoreDirectory;
import dev.foldlog.internal.document.JsonRenderer;
import dev.foldlog.internal.lock.Patience;
import dev.foldlog.internal.log.LogOptions;
import dev.foldlog.internal.state.Projector;
import dev.foldlog.internal.state.View;
import dev.foldlog.internal.write.StateWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the canonical file. The caller holds the job lock.
 *
 * <table>
 *   <caption>The steps, and what follows a crash after each</caption>
 *   <tr><td>1. Take in any outside edit.</td><td>It is taken in again, which changes nothing.</td></tr>
 *   <tr><td>2. Sync the log; write and sync a temporary file.</td><td>The next publisher deletes it.</td></tr>
 *   <tr><td>3. Note its seq and digest.</td><td>Both the old file and the new count as ours.</td></tr>
 *   <tr><td>4. Link the target into kept/, and check it again.</td><td>The next publisher checks the link.</td></tr>
 *   <tr><td>5. Rename, and sync the directory.</td><td>As after 3.</td></tr>
 *   <tr><td>6. Drop the link if it is unchanged; finish the note.</td><td>Nothing is left to do.</td></tr>
 * </table>
 */
public final class Publisher {
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);
    /** Resting nine times as long as a publish took keeps publishing to a tenth of the time. */
    private static final int PAUSE_FACTOR = 9;

    private final StoreDirectory directory;
    private final LogOptions options;
    private final Disk disk;
    private final Projector projector;
    private final StateWriter writer;
    private final Path file;
    private final Path temporary;
    private final Path link;
    private @Nullable Seen lastSeen;

    /** The canonical file as it was last looked at. */
    private record Seen(FileStamp stamp, byte[] digest) {}

    public Publisher(StoreDirectory directory, LogOptions options, Projector projector, StateWriter writer) {
        this.directory = directory;
        this.options = options;
        this.disk = options.disk();
        this.projector = projector;
        this.writer = writer;
        this.file = directory.file();
        this.temporary = file.resolveSibling("." + file.getFileName() + ".foldlog-new");
        this.link = directory.kept().resolve("replaced");
    }

    /** Returns whether the file looks as it did after this publisher's last run. */
    public boolean fileLooksUnchanged() {
        try {
            return lastSeen != null && FileStamp.unchanged(lastSeen.stamp, file);
        } catch (IOException e) {
            throw new StoreIoException("read " + file, e);
        }
    }

    /** Makes the file current, and returns the seq that it shows. */
    public long publish() {
        try {
            for (Patience patience = new Patience(options.timeout()); ; ) {
                long seq = attempt();
                if (seq >= 0) {
                    return seq;
                }
                lastSeen = null;
                if (!patience.pause()) {
                    throw patience.timedOut(
                            file, "which another program keeps changing without taking " + directory.jobLock());
                }
            }
        } catch (IOException e) {
            throw new StoreIoException("publish " + file, e);
        }
    }

    /** Returns -1 if the file changed meanwhile. */
    private long attempt() throws IOException {
        long startNanos = System.nanoTime();
        PublishNotes notes = PublishNotes.read(directory);
        Files.deleteIfExists(temporary);
        settleLink(notes);
        Seen seen = look();
        PublishNotes.Note note = seen == null ? null : notes.explain(seen.digest);
        if (seen == null && notes.lastDone() != null) {
            options.warnings()
                    .accept(file
                            + " was missing, and is published again from its log; to start over on purpose, delete "
                            + directory.path() + " as well");
        } else if (seen != null && note == null) {
            keepEdit(file);
        }
        View view = projector.at(writer.sync());
        if (note != null && note.done() && note.seq() >= view.publishedChange()) {
            return view.seq();
        }
        Access access = Access.of(seen == null ? directory.format() : file);
        try (NewFile draft = new NewFile(disk, temporary, access)) {
            MessageDigest sha256 = Digests.sha256();
            JsonRenderer.file(view, new DigestOutputStream(draft, sha256));
            access.applyToFile(temporary);
            draft.sync();
            PublishNotes.Note next = notes.begin(
                    disk,
                    directory.access(),
                    view.seq(),
                    sha256.digest(),
                    options.clock().millis());
            Seen published = new Seen(requireNonNull(FileStamp.of(temporary)), next.digest());
            if (!replace(seen)) {
                return -1;
            }
            lastSeen = published;
            Duration pause = Duration.ofNanos(System.nanoTime() - startNanos).multipliedBy(PAUSE_FACTOR);
            notes.finish(disk, next, options.clock().millis(), Collections.max(List.of(pause, SHORTEST_PAUSE)));
        }
        return Files.exists(link) ? -1 : view.seq();
    }

    /** Steps 4 to 6. Returns false, with nothing replaced, if the target is no longer what was {@code seen}. */
    private boolean replace(@Nullable Seen seen) throws IOException {
        if (seen != null) {
            directory.access().createDirectory(directory.kept());
            try {
                Files.createLink(link, file);
            } catch (NoSuchFileException e) {
                return false;
            }
        }
        if ((seen != null && !Arrays.equals(FileStamp.digest(link), seen.digest))
                || !FileStamp.unchanged(seen == null ? null : seen.stamp, file)) {
            Files.deleteIfExists(link);
            return false;
        }
        disk.rename(temporary, file);
        disk.syncDirectory(directory.parent());
        if (seen != null && FileStamp.unchanged(seen.stamp, link)) {
            Files.delete(link);
        }
        return true;
    }

    /** A link that outlived its publish holds either a version of ours, or what a program wrote into it too late. */
    private void settleLink(PublishNotes notes) throws IOException {
        if (Files.exists(link)) {
            byte[] digest = FileStamp.digest(link);
            boolean stillTheFile = Files.exists(file) && Files.isSameFile(link, file);
            if (!stillTheFile && notes.newestFirst().stream().noneMatch(note -> Arrays.equals(note.digest(), digest))) {
                keepEdit(link);
            }
            Files.delete(link);
        }
    }

    private @Nullable Seen look() throws IOException {
        if (!fileLooksUnchanged()) {
            FileStamp stamp = FileStamp.of(file);
            lastSeen = stamp == null ? null : new Seen(stamp, FileStamp.digest(file));
        }
        return lastSeen;
    }

    private void keepEdit(Path edited) throws IOException {
        Path kept = directory.keep(
                disk,
                edited,
                file.getFileName().toString(),
                "edited",
                options.clock().instant());
        options.warnings()
                .accept(file + " was changed by another program; that version is kept as " + kept
                        + ", and the file is published again from its log");
    }
}
