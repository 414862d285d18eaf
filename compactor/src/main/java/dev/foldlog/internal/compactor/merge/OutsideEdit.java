package dev.foldlog.internal.compactor.merge;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.projector.document.FileText;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.history.History;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.commit.Appender;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.request.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * One save of the file, on its way into the log. It is compared with what the file showed ({@link SaveDiff}); what a
 * stale copy could explain is held back ({@link HoldBackRules}); and the rest is merged with the writes that the file
 * has not shown yet ({@link RecordMerge}).
 */
public final class OutsideEdit {

    private static final long TRANSACTION_BYTES =
            Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 32);

    /**
     * The file that a save was read from.
     *
     * @param name the file's name, for messages
     * @param fileId see {@link EditMark}
     * @param publishedSeq the seq of the last state that this file showed whole
     * @param forgottenSeq up to this seq, the file may have shown states that a restore or a repair left out; or 0
     */
    public record SavedFile(String name, long fileId, long publishedSeq, long forgottenSeq) {}

    /**
     * The outcome of taking a save in.
     *
     * @param startSeq the log's head before the save was logged
     * @param whole whether the state at {@code lastSeq} equals the save
     */
    public record Taken(long startSeq, long lastSeq, boolean whole) {}

    private final SavedFile source;
    private final SaveAuthor author;
    private final View head;
    private final long publishedSeq;
    private final SaveDiff saveDiff;
    private final HoldBackRules rules;

    /**
     * Reads and judges a save.
     *
     * @throws InvalidInputException if it does not parse, or is past a limit
     */
    public OutsideEdit(LogReader log, Projector projector, SavedFile source, byte[] text, SaveAuthor author) {
        this.source = source;
        this.author = author;
        this.head = projector.current();
        long adoptedSeq = EditMark.adoptedSeq(head);
        long baseSeq = log.baseSeq();
        this.publishedSeq = Math.min(head.seq(), Math.max(source.publishedSeq, Math.max(adoptedSeq, baseSeq)));
        long knownSeq = Math.max(adoptedSeq, author.seenSeq());
        this.saveDiff = new SaveDiff(
                source.name,
                text,
                ShownState.of(projector, new History(log), head, publishedSeq, source.fileId),
                knownSeq);
        long goneSeq = Math.max(baseSeq > adoptedSeq ? baseSeq : 0, source.forgottenSeq);
        this.rules = new HoldBackRules(
                saveDiff,
                author,
                new FreshnessEvidence(saveDiff, text, log, publishedSeq, goneSeq > 0),
                log,
                knownSeq,
                author.seenSeq() >= goneSeq ? 0 : goneSeq);
    }

    /** Returns the log's newest state at the time when the save was read. */
    public View head() {
        return head;
    }

    /** Returns whether the save has comments or trailing commas, which the log does not keep. */
    public boolean dropsComments() {
        return saveDiff.droppedComments;
    }

    /**
     * Returns whether a TDL text is only the start of what the file showed, and ends inside a line. Such a text may
     * parse even though it was cut short.
     */
    public boolean isCutShort(byte[] text) {
        return head.layout().isTdl() && FileText.continuesLineOf(saveDiff.shown(), text);
    }

    /**
     * Passes on the operations that merge the save, in the order in which they must run. {@code kept} is the name of
     * the save's copy in {@code kept/}, which its conflicts refer to.
     */
    public void forEachStep(String kept, Consumer<Operation> action) {
        saveDiff.form.forEach(action);
        rules.forEach(ruling -> action.accept(new RecordMerge(ruling, author, kept)));
    }

    /** Logs the save: as one transaction, unless it changes more than that may hold. */
    public Taken commit(Appender writer, String kept) {
        StepBatch batch = new StepBatch(writer);
        forEachStep(kept, batch::add);
        batch.flush(true);
        return new Taken(head.seq(), batch.undisturbedSeq, batch.whole);
    }

    private final class StepBatch {
        private final Appender writer;
        private final List<Operation> steps = new ArrayList<>();
        private long weight;

        /**
         * If the document has changed after this seq, then another writer changed it, and the state will not equal the
         * save.
         */
        private long undisturbedSeq = publishedSeq;

        private boolean whole = true;

        StepBatch(Appender writer) {
            this.writer = writer;
        }

        void add(Operation step) {
            // A step logs its key, its place and perhaps a conflict on top of its own weight. So the steps may fill
            // only a quarter of the largest transaction.
            long stepWeight = step.weightBytes() + 64L;
            if (weight > 0 && weight + stepWeight > Math.min(TRANSACTION_BYTES, writer.mostTransactionBytes() / 4)) {
                flush(false);
            }
            steps.add(step);
            weight += stepWeight;
        }

        void flush(boolean last) {
            boolean[] wholeSoFar = {false};
            steps.add(0, (document, nowMillis) -> {
                wholeSoFar[0] = whole && document.view().publishedChange() <= undisturbedSeq;
                return new Result.Done();
            });
            steps.add((document, nowMillis) -> {
                wholeSoFar[0] &= document.events().stream()
                        .noneMatch(event -> event.collection().equals(Hidden.CONFLICTS.collection()));
                if (!document.events().isEmpty()) {
                    document.add(new EditMark(source.fileId, last && wholeSoFar[0]).event());
                }
                return new Result.Done();
            });
            undisturbedSeq = writer.write(new Request(List.copyOf(steps), author.origin(), null))
                    .seq();
            whole = wholeSoFar[0];
            steps.clear();
            weight = 0;
        }
    }
}
