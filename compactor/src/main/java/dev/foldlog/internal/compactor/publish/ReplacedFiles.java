package dev.foldlog.internal.compactor.publish;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The files that a publish has replaced while a program may still be writing into them. Such a file is renamed into
 * {@code kept/}, not copied, so the rest of a slow save still reaches it. A note in {@code watched/} says that it must
 * be looked at again.
 */
public final class ReplacedFiles {
    /**
     * One file in {@code kept/}.
     *
     * @param publishedSeq the seq that the canonical file showed before this save was written into it
     * @param fingerprint the file's {@link FileStamp#fingerprint} when it was last read, or 0 if it has not been read
     */
    public record Watched(Path file, long publishedSeq, long fingerprint) {}

    private static final Pattern NOTE = Pattern.compile("(\\d{1,18}) (-?\\d{1,19})");

    private final StoreDirectory directory;
    private final Path notes;

    public ReplacedFiles(StoreDirectory directory) {
        this.directory = directory;
        this.notes = directory.path().resolve("watched");
    }

    public List<Watched> list() throws IOException {
        List<Watched> watched = new ArrayList<>();
        for (Path note : notes.toFile().exists() ? Disk.list(notes) : List.<Path>of()) {
            try {
                Matcher fields = NOTE.matcher(Files.readString(note, ISO_8859_1));
                if (fields.matches()) {
                    Path file = directory.kept().resolve(note.getFileName());
                    watched.add(new Watched(file, Long.parseLong(fields.group(1)), Long.parseLong(fields.group(2))));
                }
            } catch (NoSuchFileException expected) {
                // A writer has stopped watching that file since the listing.
            }
        }
        return watched;
    }

    /** Starts watching a file, or updates its note. The caller of this or {@link #forget} holds the file's guard. */
    public void watch(Watched watched) throws IOException {
        Path note = notes.resolve(watched.file.getFileName());
        directory.access().createDirectory(notes);
        if (!Files.exists(note)) {
            directory.access().createFile(note);
        }
        Files.writeString(note, watched.publishedSeq + " " + watched.fingerprint);
    }

    public void forget(Watched watched) throws IOException {
        Files.deleteIfExists(notes.resolve(watched.file.getFileName()));
    }
}
