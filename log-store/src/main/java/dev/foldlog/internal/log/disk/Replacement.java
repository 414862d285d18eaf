package dev.foldlog.internal.log.disk;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.advice.Advice;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes a file at a path that the user chose, either whole or not at all. */
public final class Replacement {
    private static final String SUFFIX = ".foldlog-new";

    /** Writes the content. */
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private Replacement() {}

    /**
     * Writes {@code out}. A file that is replaced keeps its permissions, and a new file gets those of the store
     * {@code source}.
     */
    public static void write(Disk disk, Path out, StoreDirectory source, boolean overwrite, Content content) {
        if (!overwrite && Files.exists(out, LinkOption.NOFOLLOW_LINKS)) {
            throw new InvalidInputException(out + " exists; " + Advice.REPLACE + " to replace it");
        }
        try {
            Path target = Files.exists(out) ? out.toRealPath() : out.toAbsolutePath();
            if (Files.exists(target) && !Files.isRegularFile(target)) {
                throw new InvalidInputException(out + " is not a regular file");
            }
            Path temporary = temporaryFor(target);
            try (NewFile file =
                    new NewFile(disk, temporary, Access.of(Files.exists(target) ? target : source.format()))) {
                if (Files.exists(target) && AccessList.isOnEither(target, temporary)) {
                    AccessList.copyToTree(target, temporary);
                }
                content.writeTo(file);
                file.sync();
                disk.rename(temporary, target);
                disk.syncDirectory(requireNonNull(target.getParent()));
            }
        } catch (IOException e) {
            throw new StoreIoException("write " + out, e);
        }
    }

    /**
     * Returns a temporary path beside the target. It first deletes the temporary files that dead processes left there.
     */
    public static Path temporaryFor(Path target) throws IOException {
        String prefix = "." + target.getFileName() + ".";
        Pattern temporaryName = Pattern.compile(Pattern.quote(prefix) + "(\\d{1,10})" + Pattern.quote(SUFFIX));
        long ownPid = ProcessHandle.current().pid();
        for (Path sibling : Disk.list(requireNonNull(target.getParent()))) {
            Matcher name = temporaryName.matcher(sibling.getFileName().toString());
            if (name.matches()
                    && (Long.parseLong(name.group(1)) == ownPid
                            || Machine.startOf(Long.parseLong(name.group(1))).isEmpty())) {
                Disk.deleteTree(sibling);
            }
        }
        return target.resolveSibling(prefix + ownPid + SUFFIX);
    }
}
