package dev.foldlog.internal.log.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The empty file {@code access}, which has the canonical file's ACL and other extended attributes. Java can only pass
 * those on by copying a file, so each new file of a store starts as a copy of this one.
 *
 * <p>Making the template copies the whole canonical file, which is too slow to repeat at every publish. So
 * {@code access-seen} notes the file's status-change time, which moves whenever its ACL changes, and the template is
 * made again only if the note is out of date. Nothing is synced, since a lost note only costs one more copy.
 */
public final class AccessTemplate {
    static final String SCRATCH_PREFIX = "access.";

    private static final String NAME = "access";
    private static final int NOTE_BYTES = 64;

    private final StoreDirectory directory;
    private final Path template;
    private final Path note;

    public AccessTemplate(StoreDirectory directory) {
        this.directory = directory;
        this.template = directory.path().resolve(NAME);
        this.note = directory.path().resolve("access-seen");
    }

    /** Returns the template of the store whose directory holds a path, or null if there is none. */
    static @Nullable Path around(Path path) {
        // The deepest files are those of a segment, three levels down.
        Path step = path;
        for (int level = 0; step != null && level <= 3; level++, step = step.getParent()) {
            if (String.valueOf(step.getFileName()).contains(StoreDirectory.SUFFIX) && isUsable(step.resolve(NAME))) {
                return step.resolve(NAME);
            }
        }
        return null;
    }

    private static boolean isUsable(Path template) {
        return Files.isRegularFile(template, LinkOption.NOFOLLOW_LINKS)
                && Files.isReadable(template)
                && template.toFile().length() == 0;
    }

    /**
     * Returns a text that changes whenever the canonical file's access does. It is empty if the file is missing, or the
     * system has no Unix attributes.
     */
    public String status() throws IOException {
        try {
            Map<String, Object> now = Files.readAttributes(directory.file(), "unix:ino,mode,ctime");
            return now.get("ino") + " " + now.get("mode") + " " + now.get("ctime");
        } catch (NoSuchFileException | UnsupportedOperationException e) {
            return "";
        }
    }

    /**
     * Gives the store's directory and the template the canonical file's access, and returns the file's {@link #status}
     * from before that. The caller holds the file guard, or is creating the store.
     */
    public String follow() throws IOException {
        String status = status();
        boolean current = status.isEmpty() || (isUsable(template) && status.equals(noted()));
        Access.of(directory.file()).applyToTree(directory.path(), !current);
        if (!current && copyFrom(directory.file())) {
            note(status);
        }
        return status;
    }

    /** Makes the template from {@code model}. Returns false if the model is missing. */
    public boolean copyFrom(Path model) throws IOException {
        Access.permitted(() -> sweep(directory));
        // The copy gets its ACL only after its content, so it is made where nobody else can open it.
        Path scratch = Files.createTempDirectory(directory.path(), SCRATCH_PREFIX);
        try {
            Path copy = Files.copy(model, scratch.resolve(NAME), StandardCopyOption.COPY_ATTRIBUTES);
            Access.of(copy).applyToOwnFile(copy);
            Files.write(copy, new byte[0]);
            Access.of(model).applyToOwnFile(copy);
            Files.move(copy, template, StandardCopyOption.ATOMIC_MOVE);
            return true;
        } catch (NoSuchFileException gone) {
            return false;
        } finally {
            Disk.deleteTree(scratch);
        }
    }

    /** Deletes the copies of the canonical file that processes left when they died in {@link #copyFrom}. */
    public static void sweep(StoreDirectory directory) throws IOException {
        for (Path child : Disk.list(directory.path())) {
            if (child.getFileName().toString().startsWith(SCRATCH_PREFIX)) {
                Disk.deleteTree(child);
            }
        }
    }

    /** Notes that the template has the access of the canonical file in this {@link #status}. */
    public void note(String status) throws IOException {
        if (!Files.exists(note)) {
            directory.access().createFile(note);
        }
        // The note is overwritten in place and padded to a fixed length, because ext4 flushes a file that is truncated
        // and written again.
        byte[] text = (status + " ".repeat(Math.max(0, NOTE_BYTES - status.length()))).getBytes(UTF_8);
        Access.permitted(() -> Files.write(note, text, StandardOpenOption.WRITE));
    }

    private String noted() throws IOException {
        return Files.isReadable(note) ? new String(Files.readAllBytes(note), UTF_8).strip() : "";
    }
}
