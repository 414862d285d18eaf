package dev.foldlog;

import dev.foldlog.testing.Soak;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.state.Action;
import net.jqwik.api.state.ActionChain;
import net.jqwik.api.state.ActionChainArbitrary;
import net.jqwik.api.state.Transformer;

/**
 * The whole product against a model of it. Most faults lie where two features meet, so every operation belongs here.
 */
@Tag("soak")
class ModelTest {
    /** A step's random choices. */
    record Dice(String collection, String key, int number) {}

    /** An operation on the store and on the model alike, which checks that they agree on its outcome. */
    interface Step {
        void run(ModelledStore store, Dice dice) throws Exception;
    }

    private record Weighted(String name, int weight, Step step) {}

    private static final List<Weighted> STEPS = List.of(
            new Weighted("put", 4, RecordSteps::put),
            new Weighted("put all", 1, RecordSteps::putAll),
            new Weighted("put if version", 2, RecordSteps::putIfVersion),
            new Weighted("merge", 2, RecordSteps::merge),
            new Weighted("patch", 1, RecordSteps::patch),
            new Weighted("increment", 2, RecordSteps::increment),
            new Weighted("delete", 2, RecordSteps::delete),
            new Weighted("move between collections", 1, RecordSteps::move),
            new Weighted("update after an async put", 2, RecordSteps::updateAfterAsyncPut),
            new Weighted("request with an id", 4, RecordSteps::requestWithId),
            new Weighted("write through an index", 2, RecordSteps::writeThroughIndex),
            new Weighted("edit by hand", 3, RecordSteps::editByHand),
            new Weighted("enqueue", 4, QueueSteps::enqueue),
            new Weighted("claim", 4, QueueSteps::claim),
            new Weighted("finish", 4, QueueSteps::finish),
            new Weighted("replace a claimed item", 2, QueueSteps::replaceAndAck),
            new Weighted("rekey", 1, QueueSteps::rekey),
            new Weighted("erase an item", 1, QueueSteps::erase),
            new Weighted("let leases run out", 2, (store, dice) -> store.advanceClock()),
            new Weighted("write a year ahead", 2, HistorySteps::writeAYearAhead),
            new Weighted("follow", 2, (store, dice) -> HistorySteps.follow(store)),
            new Weighted("compact", 2, (store, dice) -> store.real().compact()),
            new Weighted("archive", 1, (store, dice) -> store.real().archive()),
            new Weighted("prune", 1, HistorySteps::prune),
            new Weighted("erase", 2, HistorySteps::erase),
            new Weighted("back up", 1, HistorySteps::backUp),
            new Weighted("restore", 1, HistorySteps::restore),
            new Weighted("reopen", 2, HistorySteps::reopen));

    private final List<ModelledStore> opened = new ArrayList<>();

    @Provide
    ActionChainArbitrary<ModelledStore> lives() {
        Arbitrary<Dice> dice = Combinators.combine(
                        Arbitraries.of(Model.COLLECTIONS),
                        Arbitraries.of(Model.KEYS),
                        Arbitraries.integers().between(0, 9))
                .as(Dice::new);
        ActionChainArbitrary<ModelledStore> chain = ActionChain.startWith(() -> {
            opened.add(new ModelledStore());
            return opened.get(opened.size() - 1);
        });
        for (Weighted each : STEPS) {
            Action.Independent<ModelledStore> action = () -> dice.map(
                    thrown -> Transformer.mutate(each.name + " " + thrown, store -> store.run(each.step, thrown)));
            chain = chain.withAction(each.weight, action);
        }
        return chain.withMaxTransformations(Soak.rounds(90, 1500));
    }

    @Property(tries = 20, seed = "20270102", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void theStoreAgreesWithTheModelAndARebuildWithTheFile(@ForAll("lives") ActionChain<ModelledStore> life)
            throws IOException {
        life.run().checkHistoryAndFile();
    }

    @AfterTry
    void closeStores() throws IOException {
        for (ModelledStore store : opened) {
            store.close();
        }
        opened.clear();
    }
}
