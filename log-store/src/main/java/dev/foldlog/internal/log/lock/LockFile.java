package dev.foldlog.internal.log.lock;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** The steps that both lock files share. The caller holds the file's guard. */
final class LockFile {
    private LockFile() {}

    /** Creates the file with O_EXCL, or returns false if it is there. */
    static boolean create(Path lock, Holder holder) throws IOException {
        OutputStream out;
        try {
            out = Files.newOutputStream(lock, CREATE_NEW, WRITE);
        } catch (FileAlreadyExistsException e) {
            return false;
        }
        try (out) {
            out.write(holder.text().getBytes(UTF_8));
            return true;
        } catch (IOException e) {
            Files.deleteIfExists(lock);
            throw e;
        }
    }

    /** Deletes the file only if its text is still {@code judged}, so that a lock which was taken meanwhile survives. */
    static boolean deleteIfUnchanged(Path lock, String judged) throws IOException {
        return judged.equals(Holder.readText(lock)) && Files.deleteIfExists(lock);
    }

    static String describe(String text) {
        return Holder.parse(text)
                .map(Holder::describe)
                .orElseGet(() -> text.isBlank()
                        ? "a process that wrote no pid"
                        : "a program that wrote " + LockText.quote(text));
    }

    static String describe(Path lock, String text) {
        return isClosedToUs(lock, text) ? "a program whose lock file this user cannot read" : describe(text);
    }

    /**
     * Returns whether the file cannot be read, or has text that cannot be parsed. Its holder may then well be alive.
     */
    static boolean isUnreadable(Path lock, String text) {
        return isClosedToUs(lock, text)
                || (!text.isBlank() && Holder.parse(text).isEmpty());
    }

    /**
     * Returns whether this user may not read the file, or it is a link that leads nowhere. {@link Holder#readText}
     * gives an empty text in both cases.
     */
    private static boolean isClosedToUs(Path lock, String text) {
        return text.isEmpty() && !Files.isReadable(lock) && Files.exists(lock, LinkOption.NOFOLLOW_LINKS);
    }
}
