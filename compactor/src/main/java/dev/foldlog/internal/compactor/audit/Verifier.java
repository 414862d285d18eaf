package dev.foldlog.internal.compactor.audit;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.DamagedException;
import dev.foldlog.error.FoldlogException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.transaction.Tip;
import dev.foldlog.internal.projector.state.FoldedState;
import dev.foldlog.internal.projector.state.Replay;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Verifies a store, and writes nothing. It replays the log for {@link CheckpointCheck} and {@link FileCheck}, and
 * {@link ChainCheck} checks each frame that the replay reads.
 */
public final class Verifier {
    /**
     * Describes a store that passed.
     *
     * @param fileSeq the seq that the canonical file shows, or -1 if there is no file
     * @param tornBytes the length of an unfinished write at the end of the log
     * @param notices a line for each prune and erasure in the history
     */
    public record Passed(Tip head, long fileSeq, long tornBytes, List<String> notices) {}

    private record CheckAtSeq(long seq, Consumer<FoldedState> check) {}

    private Verifier() {}

    /**
     * Verifies a store.
     *
     * @throws DamagedException if anything disagrees with the log, or the log with itself
     * @throws ConflictException if all is well but for an edit of the file that has not been taken in
     */
    public static Passed verify(LogReader log, List<Anchor> anchors) {
        while (true) {
            log.visibleSeq();
            long cuts = log.cuts();
            try {
                return verifyOnce(log, anchors);
            } catch (IOException | FoldlogException e) {
                // If a prune or an erasure ran meanwhile, this run may have read parts of two histories. Start again.
                if (log.cuts() == cuts) {
                    throw e instanceof IOException refusal
                            ? new StoreIoException("verify " + log.directory().path(), refusal)
                            : (FoldlogException) e;
                }
            }
        }
    }

    private static Passed verifyOnce(LogReader log, List<Anchor> anchors) throws IOException {
        long baseSeq = log.baseSeq();
        // Writers may be at work. The checkpoints and the file are read before the head, so that none is ahead of it.
        List<CheckAtSeq> checks = new ArrayList<>();
        for (CheckpointCheck checkpoint : CheckpointCheck.all(log.directory())) {
            checks.add(new CheckAtSeq(checkpoint.stored().seq(), checkpoint::against));
        }
        FileCheck file = FileCheck.look(log.directory());
        long tornBytes = log.scan().tornBytes();
        long headSeq = log.visibleSeq();
        long fileSeq = file == null ? -1 : file.seq(headSeq);
        if (file != null && fileSeq > 0 && file.showsState()) {
            checks.add(new CheckAtSeq(fileSeq, file::against));
        }
        checks.removeIf(due -> due.seq < baseSeq);
        checks.sort(Comparator.comparingLong(CheckAtSeq::seq));
        try (ChainCheck chain = new ChainCheck(log, anchors)) {
            chain.start(baseSeq, headSeq);
            RuntimeException mismatch = replay(log.observedBy(chain), checks);
            // If both fail, the chain's failure is the one thrown, because it names the cause.
            Tip head = chain.finish();
            if (mismatch != null) {
                throw mismatch;
            }
            if (!chain.gaps.isEmpty()) {
                throw new DamagedException("the history has a repaired gap: " + String.join(", ", chain.gaps)
                        + "; all else is intact, up to " + head.anchor());
            }
            return new Passed(head, fileSeq, tornBytes, chain.notices);
        }
    }

    /** Returns the failure of the replay or of a check, or null. */
    private static @Nullable RuntimeException replay(LogReader log, List<CheckAtSeq> checks) {
        try (Replay replay = Replay.fromLogAlone(log)) {
            checks.forEach(due -> due.check.accept(replay.advanceTo(due.seq)));
            return null;
        } catch (RuntimeException e) {
            return e;
        }
    }
}
