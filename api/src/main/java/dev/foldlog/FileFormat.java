package dev.foldlog;

import dev.foldlog.internal.format.style.Format;
import java.nio.file.Path;

/** The syntax of a store's file. */
public enum FileFormat {
    JSON,
    TDL;

    /** Returns the format that a new store gets from its file's name: TDL for {@code .tdl} and {@code .punkcheck}. */
    public static FileFormat ofName(Path file) {
        return of(Format.ofName(file));
    }

    static FileFormat of(Format format) {
        return valueOf(format.name());
    }

    Format internal() {
        return Format.valueOf(name());
    }
}
