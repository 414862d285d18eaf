package dev.foldlog.internal.publish;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.bytes.Digests;
import dev.foldlog.internal.disk.Access;
import dev.foldlog.internal.disk.Disk;
import dev.foldlog.internal.disk.NewFile;
import dev.foldlog.internal.disk.StoreDirectory;
import dev.foldlog.internal.disk.WriteBehind;
import dev.foldlog.internal.document.FileText;
import dev.foldlog.internal.lock.Patience;
import dev.foldlog.internal.log.LogOptions;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.state.Projector;
import dev.foldlog.internal.state.View;
import dev.foldlog.internal.write.Appender;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the canonical file. The caller holds the job lock.
 *
 * <table>
 *   <caption>The steps, and what follows a crash after each</caption>
 *   <tr><td>1. Take in any outside edit.</td><td>The log says that it was, so it is not merged twice.</td></tr>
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
    private final Appender writer;
    private final Path file;
    private final Path temporary;
    private final FileSwap swap;
    private final EditIntake intake;
    private @Nullable FileVersion lastSeen;

    public Publisher(LogReader log, Projector projector, Appender writer) {
        this.directory = log.directory();
        this.options = log.options();
        this.disk = options.disk();
        this.projector = projector;
        this.writer = writer;
        this.file = directory.file();
        this.temporary = file.resolveSibling("." + file.getFileName() + ".foldlog-new");
        this.swap = new FileSwap(directory, disk);
        this.intake = new EditIntake(log, projector, writer);
    }

    /** Returns whether the file looks as it did after this publisher's last run. */
    public boolean fileLooksUnchanged() {
        try {
            return lastSeen != null && FileStamp.unchanged(lastSeen.stamp(), file);
        } catch (IOException e) {
            throw new StoreIoException("read " + file, e);
        }
    }

    /** Makes the file current, and returns the seq that it shows. For {@code jobNote}, see {@link EditIntake}. */
    public long publish(long jobNote) {
        boolean first = true;
        try {
            for (Patience patience = new Patience(options.timeout()); ; ) {
                long seq = attempt(jobNote, first);
                first = false;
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
    private long attempt(long jobNote, boolean first) throws IOException {
        PublishNotes notes = PublishNotes.read(directory);
        Files.deleteIfExists(temporary);
        if (!settleLink(notes)) {
            return -1;
        }
        FileVersion seen = look(first ? notes.lastDone() : null);
        PublishNotes.Note note = seen == null ? null : notes.explain(seen.digest());
        if (seen == null && notes.lastDone() != null) {
            options.warnings()
                    .accept(file
                            + " was missing, and is published again from its log; to start over on purpose, delete "
                            + directory.path() + " as well");
        } else if (seen != null && note == null && !intake.takeIn(file, seen, notes, jobNote)) {
            return -1;
        }
        View view = projector.at(writer.sync());
        // Folding is left out of the time, since the checkpoints need it in any case.
        long startNanos = System.nanoTime();
        Access access = Access.of(seen == null ? directory.format() : file);
        if (seen != null) {
            access.applyToTree(directory.path());
        }
        if (note != null && note.done() && note.seq() >= view.publishedChange()) {
            return view.seq();
        }
        Supplier<byte @Nullable []> check = swap.check(seen);
        try (NewFile draft = new NewFile(disk, temporary, access)) {
            MessageDigest sha256 = Digests.sha256();
            try (OutputStream out = new WriteBehind(new DigestOutputStream(draft, sha256))) {
                FileText.write(view, out);
            }
            access.applyToFile(temporary);
            draft.sync();
            FileVersion published = new FileVersion(requireNonNull(FileStamp.of(temporary)), sha256.digest());
            PublishNotes.Note next = notes.begin(
                    disk,
                    directory.access(),
                    view.seq(),
                    published,
                    options.clock().millis());
            if (!swap.replace(temporary, seen, check)) {
                return -1;
            }
            lastSeen = published;
            Duration pause = Duration.ofNanos(System.nanoTime() - startNanos).multipliedBy(PAUSE_FACTOR);
            notes.finish(disk, next, options.clock().millis(), Collections.max(List.of(pause, SHORTEST_PAUSE)));
        }
        return Files.exists(swap.link) ? -1 : view.seq();
    }

    /** A link that outlived its publish holds either a version of ours, or what a program wrote into it too late. */
    private boolean settleLink(PublishNotes notes) throws IOException {
        FileVersion linked = FileVersion.of(swap.link);
        boolean edited = linked != null
                && !(Files.exists(file) && Files.isSameFile(swap.link, file))
                && notes.newestFirst().stream().noneMatch(note -> Arrays.equals(note.digest(), linked.digest()));
        if (edited && !intake.takeIn(swap.link, requireNonNull(linked), notes, EditIntake.NO_JOB)) {
            return false;
        }
        Files.deleteIfExists(swap.link);
        return true;
    }

    /** A large file with the stamp of our last version is taken for that, until the check before the rename says otherwise. */
    private @Nullable FileVersion look(PublishNotes.@Nullable Note last) throws IOException {
        FileStamp stamp = FileStamp.of(file);
        lastSeen = stamp != null && stamp.isLarge() && last != null && last.fingerprint() == stamp.fingerprint()
                ? new FileVersion(stamp, last.digest())
                : FileVersion.of(file);
        return lastSeen;
    }
}
