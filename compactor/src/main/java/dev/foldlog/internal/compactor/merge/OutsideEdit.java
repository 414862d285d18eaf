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
 * One save of the file, on its way into the log. It is compared with what the file showed ({@link Comparison}); what a
 * stale copy could explain is held back ({@link Judge}); and the rest is merged with the writes that the file has not
 * shown yet ({@link RecordMerge}).
 */
public final class OutsideEdit {

    private static final long TRANSACTION_BYTES =
            Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 32);

    /**
     * Where a save comes from.
     *
     * @param fileId see {@link EditMark}
     * @param publishedSeq the last state that this file showed whole
     * @param forgottenSeq up to here, the file may have shown states that a restore or a repair left out; or 0
     */
    public record Source(String name, long fileId, long publishedSeq, long forgottenSeq) {}

    /**
     * What taking a save in came to.
     *
     * @param startSeq the head before it
     * @param whole whether the state at {@code lastSeq} holds just what the save does
     */
    public record Taken(long startSeq, long lastSeq, boolean whole) {}

    private final Source source;
    private final Basis basis;
    private final View head;
    private final long publishedSeq;
    private final Comparison comparison;
    private final Judge judge;

    /**
     * Reads and judges a save.
     *
     * @throws InvalidInputException if it does not parse, or is past a limit
     */
    public OutsideEdit(LogReader log, Projector projector, Source source, byte[] text, Basis basis) {
        this.source = source;
        this.basis = basis;
        this.head = projector.current();
        long adoptedSeq = EditMark.adoptedSeq(head);
        long baseSeq = log.baseSeq();
        this.publishedSeq = Math.min(head.seq(), Math.max(source.publishedSeq, Math.max(adoptedSeq, baseSeq)));
        long knownSeq = Math.max(adoptedSeq, basis.seenSeq());
        this.comparison = new Comparison(
                source.name,
                text,
                Shown.state(projector, new History(log), head, publishedSeq, source.fileId),
                knownSeq);
        long goneSeq = Math.max(baseSeq > adoptedSeq ? baseSeq : 0, source.forgottenSeq);
        this.judge = new Judge(
                comparison,
                basis,
                new Evidence(comparison, text, log, publishedSeq, goneSeq > 0),
                log,
                knownSeq,
                basis.seenSeq() >= goneSeq ? 0 : goneSeq);
    }

    /** Returns the state that the save was judged beside. */
    public View head() {
        return head;
    }

    /** Returns whether the save has comments or trailing commas, which the log does not keep. */
    public boolean dropsComments() {
        return comparison.droppedComments();
    }

    /** Returns whether the text is the start of what the file showed, and ends inside a line. TDL may parse even so. */
    public boolean isCutShort(byte[] text) {
        return head.layout().isTdl() && FileText.continuesLineOf(comparison.shown(), text);
    }

    /** Passes on the steps, which take effect in their order. {@code kept} names the save's copy, for its conflicts. */
    public void forEachStep(String kept, Consumer<Operation> action) {
        comparison.form.forEach(action);
        judge.forEach(verdict -> action.accept(new RecordMerge(verdict, basis, kept)));
    }

    /** Logs the save: as one transaction, unless it changes more than that may hold. */
    public Taken commit(Appender writer, String kept) {
        Commit commit = new Commit(writer);
        forEachStep(kept, commit::add);
        commit.flush(true);
        return new Taken(head.seq(), commit.undisturbedSeq, commit.whole);
    }

    private final class Commit {
        private final Appender writer;
        private final List<Operation> steps = new ArrayList<>();
        private long weight;

        /** Only this save may have changed the document since. */
        private long undisturbedSeq = publishedSeq;

        private boolean whole = true;

        Commit(Appender writer) {
            this.writer = writer;
        }

        void add(Operation step) {
            // A step also logs its key, its place and perhaps a conflict, so its own weight gets only a part of the
            // room.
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
            undisturbedSeq = writer.write(new Request(List.copyOf(steps), basis.origin(), null))
                    .seq();
            whole = wholeSoFar[0];
            steps.clear();
            weight = 0;
        }
    }
}
