package dev.foldlog.internal.projector.document;

import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.base.bytes.LittleEndian;

/**
 * The version of a value that an outside edit has put in the file, but that is not in the log yet. It is a digest of
 * the value.
 *
 * <p>The next seq would not do as that version. A second edit could end up with the same seq, and a conditional write
 * would then overwrite a value that its author never saw.
 */
public final class ContentVersion {
    /** This bit puts a content version above every seq, and still below the largest exact integer of JavaScript. */
    private static final long MARK = 1L << 52;

    private ContentVersion() {}

    public static long of(byte[] compact) {
        return MARK | (LittleEndian.longAt(Digests.sha256().digest(compact), 0) & (MARK - 1));
    }

    static boolean isContentVersion(long version) {
        return version >= MARK;
    }
}
