package dev.foldlog.internal.projector.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.log.segment.Bookmark;
import dev.foldlog.internal.log.segment.SegmentId;
import dev.foldlog.internal.log.transaction.Tip;
import dev.foldlog.internal.projector.checkpoint.Checkpoint;
import dev.foldlog.internal.projector.entry.Layer;
import dev.foldlog.internal.projector.state.MapReplay.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class StateTest {
    @Provide
    Arbitrary<List<List<Write>>> logs() {
        return MapReplay.logs();
    }

    @Property(tries = 150, seed = "1")
    void everySeqStaysReadableAfterLaterOnesAreFolded(
            @ForAll("logs") List<List<Write>> log, @ForAll @IntRange(max = 8) int checkpointed) {
        int baseSeq = Math.min(checkpointed, log.size());
        State state =
                new State(baseSeq == 0 ? List.of() : List.of(checkpoint(fold(List.of(), log, baseSeq), 0, baseSeq)));
        foldOnto(state, log, log.size());

        for (int seq = baseSeq; seq <= log.size(); seq++) {
            new MapReplay(log, seq).assertSameAs(new FoldedState(state, seq));
        }
    }

    @Property(tries = 150, seed = "2")
    void aStateThatKeepsNoRevisionsIsRightAtEachSeqThatItReaches(@ForAll("logs") List<List<Write>> log) {
        State state = new State(List.of(), false);
        for (int seq = 1; seq <= log.size(); seq++) {
            state.fold(seq, MapReplay.events(log.get(seq - 1)));
            new MapReplay(log, seq).assertSameAs(new FoldedState(state, seq));
        }
    }

    @Property(tries = 150, seed = "3")
    void aDraftShowsTheRecordsThatFoldingItWouldGive(@ForAll("logs") List<List<Write>> log) {
        int last = log.size() - 1;
        Draft draft = new Draft(new FoldedState(fold(List.of(), log, last), last));
        MapReplay.events(log.get(last)).forEach(draft::add);

        MapReplay model = new MapReplay(log, log.size());
        model.assertRecordsOf(draft);
        model.assertRecordsOf(draft.asOf(99));
        assertThat(draft.asOf(99).seq()).isEqualTo(99);
    }

    /** Each step checkpoints two more transactions, merged with as many of the newest checkpoints as it says. */
    @Property(tries = 100, seed = "4")
    void checkpointsReadBackTheSameHoweverTheyAreStackedAndMerged(
            @ForAll("logs") List<List<Write>> log, @ForAll @Size(8) List<@IntRange(max = 2) Integer> merged) {
        List<Checkpoint> stack = new ArrayList<>();
        for (int step = 0; 2 * step < log.size(); step++) {
            int seq = Math.min(2 * step + 2, log.size());
            int from = Math.max(0, stack.size() - merged.get(step));
            Checkpoint written = checkpoint(fold(stack, log, seq), from, seq);
            stack.subList(from, stack.size()).clear();
            stack.add(written);

            written.verify();
            new MapReplay(log, seq).assertSameAs(new FoldedState(new State(stack), seq));
        }
    }

    /** Enough records for several signposts, batches of the hash table, and checksummed blocks. */
    @Property(tries = 4, seed = "5")
    void aLargeCheckpointFindsEveryKeyAndScansFromAnyPosition(@ForAll @IntRange(min = 2200, max = 3000) int records) {
        List<List<Write>> log = List.of(
                IntStream.range(0, records)
                        .mapToObj(i -> new Write("/a", "r" + i, i))
                        .toList(),
                IntStream.range(0, records / 7)
                        .mapToObj(i -> new Write("/a", "r" + 7 * i, i % 2 - 1))
                        .toList());
        Checkpoint first = checkpoint(fold(List.of(), log, 1), 0, 1);
        Checkpoint both = checkpoint(fold(List.of(first), log, 2), 0, 2);

        new MapReplay(log, 2).assertSameAs(new FoldedState(new State(List.of(both)), 2));
    }

    private static State fold(List<Checkpoint> stack, List<List<Write>> log, int lastSeq) {
        State state = new State(stack);
        foldOnto(state, log, lastSeq);
        return state;
    }

    private static void foldOnto(State state, List<List<Write>> log, int lastSeq) {
        for (int seq = (int) state.baseSeq() + 1; seq <= lastSeq; seq++) {
            state.fold(seq, MapReplay.events(log.get(seq - 1)));
        }
    }

    /** Writes the layers from index {@code from} on as one checkpoint, and opens it. */
    private static Checkpoint checkpoint(State state, int from, long seq) {
        List<Layer> layers = state.layers(seq);
        return Spill.write(
                layers.subList(from, layers.size()),
                from == 0 ? 1 : state.checkpoints().get(from - 1).last().seq() + 1,
                new Bookmark(new Tip(seq, 0, 0, Tip.EMPTY.hash(), 0), new SegmentId(0, 0), 0, 0));
    }
}
