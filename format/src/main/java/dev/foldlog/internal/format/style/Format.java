package dev.foldlog.internal.format.style;

import java.nio.file.Path;
import java.util.Locale;

/** The syntax of a file. */
public enum Format {
    JSON,
    TDL;

    /** Returns the format that a file's name suggests. */
    public static Format ofName(Path file) {
        String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
        return name.endsWith(".tdl") || name.endsWith(".punkcheck") ? TDL : JSON;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
