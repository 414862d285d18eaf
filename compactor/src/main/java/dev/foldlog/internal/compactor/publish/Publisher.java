package dev.foldlog.internal.compactor.publish;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.log.disk.Access;
import dev.foldlog.internal.log.disk.AccessTemplate;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.NewFile;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.disk.WriteBehind;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.projector.document.FileText;
import dev.foldlog.internal.projector.state.View;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the canonical file. The caller holds {@code FILE.lock} and the file's guard, and has taken in any edit.
 *
 * <table>
 *   <caption>The steps, and what follows a crash after each</caption>
 *   <tr><td>1. Write and sync a temporary file.</td><td>The next publisher deletes it.</td></tr>
 *   <tr><td>2. Note its seq and digest.</td><td>Neither the old file nor the new is taken for an edit.</td></tr>
 *   <tr><td>3. Link the target into kept/, and check it again.</td><td>The next publisher checks the link.</td></tr>
 *   <tr><td>4. Rename, and sync the directory.</td><td>As after 2 and 3.</td></tr>
 *   <tr><td>5. Drop the link, or keep it if the log lacks its content. Finish the note.</td>
 *       <td>Nothing is left to do.</td></tr>
 * </table>
 */
public final class Publisher {
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);

    /** Resting nine times as long as a publish took keeps publishing to a tenth of the time. */
    private static final int PAUSE_FACTOR = 9;

    private final StoreDirectory directory;
    private final LogOptions options;
    private final Disk disk;
    private final Path file;
    private final Path temporary;
    private final Path staging;
    private final AccessTemplate template;
    private final FileSwap swap;

    public Publisher(StoreDirectory directory, LogOptions options) {
        this.directory = directory;
        this.options = options;
        this.disk = options.disk();
        this.file = directory.file();
        this.temporary = file.resolveSibling("." + file.getFileName() + ".foldlog-new");
        this.staging = directory.path().resolve("publish.new");
        this.template = new AccessTemplate(directory);
        this.swap = new FileSwap(directory, options, temporary);
    }

    /** Clears away the temporary files and the link that a crashed publisher has left. */
    public void tidy(PublishNotes notes) throws IOException {
        Files.deleteIfExists(staging);
        Files.deleteIfExists(temporary);
        swap.settleLink(notes);
    }

    /**
     * Makes the file show {@code view}, whose log must be on disk. Returns false, with nothing replaced, if the file
     * changed meanwhile.
     *
     * @param seen the file that is to be replaced, or null if there is none
     * @param note the note of that version. If there is none, the old file is moved to {@code kept/}.
     * @param onKept is given the old file's path in {@code kept/}
     */
    public boolean publish(
            View view,
            PublishNotes notes,
            @Nullable FileVersion seen,
            PublishNotes.@Nullable Note note,
            Consumer<Path> onKept)
            throws IOException {
        long startNanos = System.nanoTime();
        String status = template.follow();
        Access access = Access.of(seen == null ? directory.format() : file);
        if (note != null && note.showsState() && note.seq() >= view.publishedChange()) {
            return true;
        }
        Supplier<byte @Nullable []> check = swap.check(seen);
        try (NewFile draft = new NewFile(disk, temporary, access, staging)) {
            MessageDigest sha256 = Digests.sha256();
            try (OutputStream out = new WriteBehind(new DigestOutputStream(draft, sha256))) {
                FileText.write(view, out);
            }
            byte[] digest = sha256.digest();
            long shownSeq = notes.publishedSeq();
            boolean changesNoByte = seen != null && Arrays.equals(digest, seen.digest());
            FileVersion published =
                    seen != null && changesNoByte ? seen : new FileVersion(finish(draft, access), digest);
            long nowMillis = options.clock().millis();
            PublishNotes.Note next = notes.begin(disk, directory.access(), view.seq(), published, nowMillis);
            boolean hasOtherLinks = !changesNoByte && FileStamp.links(file) > 1;
            // The draft has the access that the file had at the start. If a chmod or setfacl has changed that since,
            // the rename would undo the change, so this attempt is given up.
            if (!changesNoByte && !status.equals(template.status())) {
                return false;
            }
            boolean inPlace;
            if (changesNoByte) {
                inPlace = Arrays.equals(check.get(), digest);
            } else if (seen != null && note == null) {
                inPlace = swap.replaceKeeping(seen, check, shownSeq, onKept);
            } else {
                inPlace = swap.replace(seen, check, shownSeq);
            }
            if (!inPlace) {
                return false;
            }
            Duration pause = Duration.ofNanos(System.nanoTime() - startNanos).multipliedBy(PAUSE_FACTOR);
            notes.finish(disk, next, options.clock().millis(), Collections.max(List.of(pause, SHORTEST_PAUSE)));
            if (hasOtherLinks) {
                warnOfPartedLinks();
            }
        }
        return true;
    }

    /** Warns only once in the life of the store. A nightly backup by hard links would otherwise repeat the warning. */
    private void warnOfPartedLinks() throws IOException {
        Path warned = directory.path().resolve("links-parted");
        if (!Files.exists(warned)) {
            options.warnings()
                    .accept(file
                            + " had other hard links, which keep the old content, because publishing replaces the file;"
                            + " for a name that stays current, use a symbolic link");
            directory.access().createFile(warned);
        }
    }

    /**
     * Gives the draft its time and access, syncs it, and returns its stamp. File times move in ticks of some
     * milliseconds, so a save in place just after the rename could leave the stamp unchanged. The time is therefore set
     * back by a microsecond, to a value that no later write can give.
     */
    private FileStamp finish(NewFile draft, Access access) throws IOException {
        Instant written = Files.getLastModifiedTime(temporary).toInstant();
        Files.setLastModifiedTime(temporary, FileTime.from(written.minusNanos(1000)));
        access.applyToFile(temporary);
        draft.sync();
        return requireNonNull(FileStamp.of(temporary));
    }
}
