package dev.foldlog.internal.compactor.intake;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.compactor.merge.OpenConflict;
import dev.foldlog.internal.compactor.merge.OutsideEdit;
import dev.foldlog.internal.compactor.merge.SaveAuthor;
import dev.foldlog.internal.compactor.publish.FileStamp;
import dev.foldlog.internal.compactor.publish.ReplacedFiles;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.document.ContentVersion;
import dev.foldlog.internal.projector.entry.Position;
import dev.foldlog.internal.projector.state.Draft;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import dev.foldlog.internal.writer.queue.QueueUpkeep;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Shows a reader the saves that no writer has taken in yet, merged in private just as a writer will merge them. */
public final class EditPreview {
    private final LogReader log;
    private final SaveReader reader;
    private final FileWatch watch;

    private @Nullable View merged;
    private @Nullable SaveAuthor mergedFor;
    private String lastWarning = "";

    public EditPreview(LogReader log, Projector projector) {
        this.log = log;
        this.reader = new SaveReader(log, projector);
        this.watch = new FileWatch(log.directory());
    }

    /**
     * Returns the state with the saves merged in, or null if there are none to show.
     *
     * @param job what is known of the job that the caller is part of, if any
     * @param unfinished says whether someone else's job is working on the file, whose saves must not be shown yet
     */
    public synchronized @Nullable View merged(@Nullable SaveAuthor job, BooleanSupplier unfinished) {
        try {
            boolean current = merged == null || (merged.seq() == log.visibleSeq() && Objects.equals(job, mergedFor));
            if (!current || !watch.isSettled()) {
                merged = watch.settleIfKnown() || (job == null && unfinished.getAsBoolean()) ? null : merge(job);
                mergedFor = job;
            }
            return merged;
        } catch (IOException | StoreIoException e) {
            // A user who may read the log but not the file sees the log alone.
            if (e instanceof AccessDeniedException || e.getCause() instanceof AccessDeniedException) {
                return null;
            }
            throw e instanceof StoreIoException known
                    ? known
                    : new StoreIoException("read " + log.directory().file(), (IOException) e);
        }
    }

    /** Returns why the file cannot be taken in, if it cannot. */
    public Optional<String> problem() throws IOException {
        return reader.canonical(null, false) instanceof Unreadable unreadable
                ? Optional.of(unreadable.problem())
                : Optional.empty();
    }

    private @Nullable View merge(@Nullable SaveAuthor job) throws IOException {
        List<ReplacedFiles.Watched> replaced = new ReplacedFiles(log.directory()).list();
        Map<Path, @Nullable FileStamp> replacedStamps = watch.stampsOf(replaced);
        List<OutsideEdit> edits = new ArrayList<>();
        for (ReplacedFiles.Watched watched : replaced) {
            if (reader.replaced(watched) instanceof Finding.Saved saved) {
                edits.add(saved.edit());
            }
        }
        Finding found = reader.canonical(job, false);
        for (int tries = 0; found instanceof Finding.Changing && tries < 3; tries++) {
            found = reader.canonical(job, false);
        }
        if (found instanceof Finding.Saved saved) {
            edits.add(saved.edit());
        } else if (found instanceof Unreadable unreadable && unreadable.isFinished()) {
            warnOnce(unreadable.problem() + ", so this shows the log alone");
        }
        watch.settle(found, replacedStamps);
        return edits.isEmpty() ? null : apply(edits);
    }

    private View apply(List<OutsideEdit> edits) {
        View head = edits.get(edits.size() - 1).head();
        DocumentEditor document = new DocumentEditor(head);
        long nowMillis = log.options().clock().millis();
        edits.forEach(edit -> edit.forEachStep("", step -> step.apply(document, nowMillis)));
        QueueUpkeep.after(document, head, nowMillis);
        OpenConflict.warningSince(document.view(), head.seq(), log.directory().file())
                .ifPresent(this::warnOnce);
        // The view keeps the head's seq. Its new records take the last positions within that seq, so that they come
        // after all logged records.
        Draft shown = new Draft(head);
        long position = Position.startOf(head.seq() + 1) - document.events().size();
        for (Event event : document.events()) {
            byte[] value = event.hidden() || event.kind() != Event.Kind.PUT ? null : Spelling.compactOf(event.value());
            shown.add(event, value == null ? head.seq() + 1 : ContentVersion.of(value), position++);
        }
        return shown.asOf(head.seq());
    }

    private void warnOnce(String warning) {
        if (!warning.equals(lastWarning)) {
            lastWarning = warning;
            log.options().warnings().accept(warning);
        }
    }
}
