package dev.foldlog.internal.compactor.share;

import static java.util.Objects.requireNonNull;

import dev.foldlog.internal.compactor.git.WorkTree;
import dev.foldlog.internal.compactor.intake.EditIntake;
import dev.foldlog.internal.compactor.intake.Finding;
import dev.foldlog.internal.compactor.intake.Unreadable;
import dev.foldlog.internal.compactor.merge.SaveAuthor;
import dev.foldlog.internal.compactor.publish.FileVersion;
import dev.foldlog.internal.compactor.publish.PublishNotes;
import dev.foldlog.internal.compactor.publish.Publisher;
import dev.foldlog.internal.compactor.publish.ReplacedFiles;
import dev.foldlog.internal.compactor.share.FileKeeper.Published;
import dev.foldlog.internal.compactor.share.FileKeeper.Urgency;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.projector.state.View;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes single attempts to publish: it takes in edits, decides whether what is at the path may be replaced, and
 * replaces it. {@link FileKeeper} takes the locks and tries again.
 */
final class PublishAttempts {
    private final StoreDirectory directory;
    private final LogReader log;
    private final LogOptions options;
    private final Projector projector;
    private final EditIntake intake;
    private final OwnWriter writer;
    private final Publisher publisher;

    PublishAttempts(LogReader log, Projector projector, EditIntake intake, OwnWriter writer) {
        this.directory = log.directory();
        this.log = log;
        this.options = log.options();
        this.projector = projector;
        this.intake = intake;
        this.writer = writer;
        this.publisher = new Publisher(directory, options);
    }

    /**
     * Returns the last seq on disk. A publish in the background may stop at {@code neededSeq}, or at what is folded
     * already if that is later. It may not if the file would then go backwards, or lose an edit.
     */
    private long seqToShow(long neededSeq, Urgency urgency, Finding.@Nullable Known known) {
        long syncedSeq = log.syncedSeq();
        if (syncedSeq < Math.max(1, neededSeq)) {
            return writer.get().sync();
        }
        boolean mayLag = urgency == Urgency.BACKGROUND
                && known != null
                && known.note().showsState()
                && known.note().seq() < neededSeq;
        return mayLag
                ? Math.min(syncedSeq, Math.max(neededSeq, projector.recent().seq()))
                : syncedSeq;
    }

    Published attempt(@Nullable SaveAuthor job, long neededSeq, Urgency urgency, boolean distrustStamp)
            throws IOException {
        publisher.tidy(PublishNotes.read(directory));
        Finding found = intake.run(job, distrustStamp);
        if (found instanceof Finding.Changing || (urgency == Urgency.BACKGROUND && gitIsBusy())) {
            return Published.NOT_YET;
        }
        Unreadable unreadable = found instanceof Unreadable broken ? broken : null;
        if (unreadable != null
                && urgency != Urgency.FORCED
                && !unreadable.mayBeReplaced(options.clock().millis())) {
            // Damage is worth waiting for: within a second it either turns out to be a save in progress, or may be
            // replaced.
            return unreadable.diagnosis() == Unreadable.Diagnosis.DAMAGE
                    ? Published.NOT_YET
                    : new Published(-1, unreadable);
        }
        Finding.Known known = found instanceof Finding.Known version ? version : null;
        View view = projector.at(seqToShow(neededSeq, urgency, known));
        PublishNotes notes = PublishNotes.read(directory);
        boolean wasRemoved = found instanceof Finding.Missing
                && notes.lastDone() != null
                && notes.lastDone().fingerprint() != 0;
        FileVersion seen = known != null ? known.version() : unreadable != null ? unreadable.version() : null;
        Consumer<Path> onKept = kept -> options.warnings()
                .accept(requireNonNull(unreadable).problem() + "; it is kept as " + kept
                        + ", and published again from its log");
        if (!publisher.publish(view, notes, seen, known == null ? null : known.note(), onKept)) {
            return Published.NOT_YET;
        }
        if (wasRemoved) {
            options.warnings()
                    .accept(
                            directory.file()
                                    + " was missing, and is published again from its log; to start over on purpose, remove it inside `foldlog lock`");
        }
        intake.clearFinding();
        // A program may have saved into the old file while it was being replaced. Then the caller tries again, which
        // takes that save in.
        boolean savedMeanwhile = !intake.watch().settleIfKnown()
                && new ReplacedFiles(directory).list().stream().anyMatch(replaced -> replaced.fingerprint() == 0);
        return savedMeanwhile && urgency != Urgency.BACKGROUND && unreadable == null
                ? Published.NOT_YET
                : new Published(view.seq(), unreadable);
    }

    private boolean gitIsBusy() {
        WorkTree tree = WorkTree.around(directory.file());
        return tree != null && tree.isBusy();
    }
}
