package dev.foldlog;

import java.nio.file.Path;
import java.util.List;

/**
 * What an erasure did. An erasure cannot reach backups, other copies, or a key that was written into an actor or a
 * note.
 *
 * @param seqs the transactions that held the record
 * @param rewrittenCopies the files in {@code kept/} from which the record was removed
 * @param deletedCopies the files in {@code kept/} that were deleted whole, because they could not be parsed
 * @param notReached the stores that a forced restore has set aside as {@code FILE.replaced-TIME}; each may still hold
 *     the record
 */
public record Erased(List<Long> seqs, List<Path> rewrittenCopies, List<Path> deletedCopies, List<Path> notReached) {
    /** Returns a sentence for each store in {@link #notReached}, which says what to do about it. */
    public List<String> warnings() {
        return notReached.stream().map(Erased::warningAbout).toList();
    }

    static String warningAbout(Path setAside) {
        return "this did not reach " + setAside + ", which a restore set aside; delete it, or erase there too";
    }
}
