package dev.foldlog.internal.projector.document;

import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.base.bytes.LittleEndian;

/**
 * The version that a reader gives a value which an outside edit has set, and the log has not. The next seq would not do: a
 * second edit could take it, and a conditional write would then overwrite a value that its author never saw.
 */
public final class ContentVersion {
    /** Above every seq, and below the largest integer that JavaScript holds exactly. */
    private static final long MARK = 1L << 52;

    private ContentVersion() {}

    public static long of(byte[] compact) {
        return MARK | (LittleEndian.longAt(Digests.sha256().digest(compact), 0) & (MARK - 1));
    }

    static boolean isOne(long version) {
        return version >= MARK;
    }
}
