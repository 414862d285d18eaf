package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.ModelTest.Dice;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.log.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** The steps of {@link ModelTest} that deal with the store as a whole: its history, its copies and its clock. */
final class HistorySteps {
    private HistorySteps() {}

    /** Once the clock is right again, so are the history's dates, the delays, and the request ids. */
    static void writeAYearAhead(ModelledStore store, Dice dice) {
        Instant realNow = store.now;
        store.now = realNow.plus(Duration.ofDays(365));
        QueueSteps.enqueue(store, ModelledStore.LEASE, realNow);
        if (dice.number() < 5) {
            store.real().compact();
        }
        store.now = realNow;
        RecordSteps.put(store, dice);
        List<Change> changes = new ArrayList<>();
        store.real().history(HistoryQuery.all().from(store.real().snapshot().seq()), changes::add);
        assertThat(changes).extracting(Change::time).containsOnly(realNow);
        QueueSteps.claim(store, dice);
        store.advanceClock();
    }

    /** A cursor that follows one collection gets each of its writes once. */
    static void follow(ModelledStore store) {
        long head = store.real().snapshot().seq();
        List<Long> seqs = new ArrayList<>();
        try (Subscription subscription = store.real()
                .subscribe(
                        "rows only",
                        HistoryQuery.all().collection("rows").to(head),
                        change -> seqs.add(change.seq()))) {
            subscription.ended().join();
        }
        assertThat(seqs).containsAll(store.model.unfollowed).allMatch(seq -> seq > store.model.followedSeq);
        store.model.unfollowed.clear();
        store.model.followedSeq = seqs.isEmpty() ? store.model.followedSeq : head;
    }

    /** The cursor has caught up, and so is not in the way, although most writes were none of its business. */
    static void prune(ModelledStore store, Dice dice) {
        long head = store.real().snapshot().seq();
        follow(store);
        store.real().prune(head + 1, false);
        store.model.past.headMap(head).clear();
    }

    static void erase(ModelledStore store, Dice dice) throws IOException {
        boolean exists = store.model.records(dice.collection()).remove(dice.key()) != null;
        try {
            store.real().erase(dice.collection(), dice.key());
        } catch (NotFoundException neverThere) {
            assertThat(exists).isFalse();
        }
        store.checkErased(Model.secret(dice.collection(), dice.key()));
    }

    static void backUp(ModelledStore store, Dice dice) throws IOException {
        Files.deleteIfExists(store.directory.resolve("backup"));
        assertThat(store.real().backup(store.directory.resolve("backup")))
                .isEqualTo(store.real().anchor());
        store.backedUp = store.model.copy();
    }

    static void restore(ModelledStore store, Dice dice) {
        if (store.backedUp != null) {
            store.real().close();
            store.now = store.now.plusMillis(1); // What is set aside is named by the time.
            Maintenance.restore(store.directory.resolve("backup"), store.file, store.options(), true);
            store.model = store.backedUp.copy();
            store.open(UnaryOperator.identity());
        }
    }

    static void reopen(ModelledStore store, Dice dice) throws IOException {
        store.real().close();
        if (dice.number() < 3) {
            Disk.deleteTree(Stores.directory(store.file).checkpoints());
        }
        store.open(UnaryOperator.identity());
    }
}
