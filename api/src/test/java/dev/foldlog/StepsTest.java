package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.FoldlogException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.NotFoundException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Requests that are made of steps, as the command line and the server make them. */
class StepsTest {
    private static final Steps ITEMS = Steps.on("items");
    private static final Duration MINUTE = Duration.ofMinutes(1);

    @TempDir
    Path directory;

    private Store store;

    @BeforeEach
    void open() {
        store = Store.open(directory.resolve("db.json"), Stores.QUIET);
    }

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void stepsSeeThoseBeforeThemAndCommitAsOneTransaction() {
        Applied applied = apply(
                ITEMS.put("a", Stores.json("{'n': 1}")),
                ITEMS.merge("a", Stores.json("{'m':2}")),
                ITEMS.patch("a", Stores.json("[{'op':'remove','path':'/m'}]")),
                ITEMS.increment("a", "/n", "0.50"),
                ITEMS.deleteIfPresent("none"),
                ITEMS.get("a"));
        assertThat(applied.answers())
                .startsWith(
                        new Answer.Ok(),
                        new Answer.Ok(),
                        new Answer.Ok(),
                        new Answer.Total("1.50"),
                        new Answer.NotThere());
        assertThat(((Answer.Total) applied.answers().get(3)).number()).isEqualTo("1.50");
        Answer.Found found = applied.last(Answer.Found.class);
        assertThat(found.value()).asString().isEqualTo("{\"n\":1.50}");
        assertThat(found.version()).isEqualTo(applied.seq()).isEqualTo(2);
    }

    @Test
    void aFailedConditionTakesBackEveryStepAndSaysBothVersions() {
        long version = apply(ITEMS.put("a", Stores.json("1"))).seq();
        assertThatThrownBy(() -> apply(ITEMS.delete("a"), ITEMS.ifVersion(7).check("b")))
                .isInstanceOfSatisfying(ConflictException.class, conflict -> {
                    assertThat(conflict.expectedVersion()).hasValue(7);
                    assertThat(conflict.actualVersion()).hasValue(0);
                });
        assertThatThrownBy(() -> store.collection("items", Integer.class).putIfAbsent("a", 2))
                .isInstanceOfSatisfying(ConflictException.class, conflict -> {
                    assertThat(conflict.expectedVersion()).hasValue(0);
                    assertThat(conflict.actualVersion()).hasValue(version);
                });
        assertThat(new ConflictException("other").actualVersion()).isEmpty();
        assertThat(new ConflictException("any but", OptionalLong.empty(), 3).expectedVersion())
                .isEmpty();
    }

    @Test
    void aPreconditionTellsWhetherTheRecordWasCreated() {
        Precondition missing = Precondition.none().versionIn(List.of(0L));
        Answer.Changed created =
                apply(ITEMS.provided(missing).put("a", Stores.json("1"))).last(Answer.Changed.class);
        assertThat(created.existed()).isFalse();
        RecordView<Integer> items = store.collection("items", Integer.class);
        assertThat(items.require("a").version()).isEqualTo(created.version());
        assertThat(missing.holds(version -> items.isAt("a", version))).isFalse();
        assertThatThrownBy(() -> apply(ITEMS.provided(Precondition.none().versionNotIn(List.of(9L, created.version())))
                        .delete("a")))
                .isInstanceOfSatisfying(
                        ConflictException.class,
                        conflict -> assertThat(conflict.actualVersion()).hasValue(created.version()));
        assertThat(apply(ITEMS.provided(Precondition.none().versionNotIn(List.of(0L)))
                                .delete("a"))
                        .answers())
                .containsExactly(new Answer.Changed(true, 0));
        assertThatThrownBy(() -> items.require("a")).isInstanceOf(NotFoundException.class);
    }

    @Test
    void onlyAForcedStepRemovesACollectionThatHasRecords() {
        apply(ITEMS.put("a", Stores.json("1")));
        assertThatThrownBy(() -> apply(Steps.on("").delete("items"))).isInstanceOf(FoldlogException.class);
        assertThatThrownBy(() -> store.apply(WriteOptions.none().force(), List.of()))
                .hasMessageContaining("Steps.force()");
        assertThat(store.collection("items", Integer.class).exists()).isTrue();
        apply(Steps.on("").force().delete("items"));
        assertThat(store.collection("items", Integer.class).exists()).isFalse();
    }

    @Test
    void anItemGoesThroughEveryStepOfAQueue() {
        apply(ITEMS.configureQueue(1L, null));
        Answer.Queued queued =
                apply(ITEMS.enqueue("a", Stores.json("{}"), Duration.ZERO)).last(Answer.Queued.class);
        assertThat(queued.key()).isEqualTo("a");
        assertThat(queued.added()).isTrue();
        apply(Step.release(claim().receipt()));
        Claimed<byte[]> item = claim();
        assertThat(item.attempt()).isEqualTo(1);
        apply(Step.extend(item.receipt(), MINUTE));
        assertThat(apply(ITEMS.claim(1, MINUTE)).last(Answer.Claims.class).mayGetMore())
                .isTrue();
        apply(Step.nack(item.receipt(), Duration.ZERO, "why"));
        assertThat(store.snapshot().deadItems("items"))
                .extracting(DeadItem::reason)
                .containsExactly("why");
        assertThat(apply(ITEMS.redrive(Set.of())).last(Answer.Redrove.class).count())
                .isEqualTo(1);
        apply(Step.ack(claim().receipt(), Stores.json("{'done':true}")));
        assertThat(store.snapshot().queueStatus("items").finished()).isEqualTo(1);
    }

    @Test
    void aStepThatIsUsedAgainAddsAnotherItem() {
        Step enqueue = ITEMS.enqueue(null, Stores.json("{}"), Duration.ZERO);
        apply(enqueue);
        apply(enqueue, enqueue);
        assertThat(store.collection("items", byte[].class).size()).isEqualTo(3);
    }

    @Test
    void noConditionIsDroppedInSilence() {
        apply(ITEMS.put("a", Stores.json("1")));
        Steps ifMissing = ITEMS.provided(Precondition.none().versionIn(List.of(0L)));
        assertThatThrownBy(() -> apply(ifMissing.provided(Precondition.none()).delete("a")))
                .isInstanceOf(ConflictException.class);
        assertThatThrownBy(() -> ITEMS.ifVersion(1).ifVersion(2)).isInstanceOf(InvalidInputException.class);
        assertThatThrownBy(() -> ifMissing.enqueue("b", Stores.json("1"), Duration.ZERO))
                .isInstanceOf(InvalidInputException.class);
    }

    @Test
    void anAnswerOfAnotherKindDoesNotDenyTheWrite() {
        assertThatThrownBy(() ->
                        apply(ITEMS.increment("n", "", "1"), ITEMS.get("none")).last(Answer.Found.class))
                .hasMessageContainingAll("took effect as of seq 2", "NotThere")
                .hasMessageNotContaining("nothing was written");
    }

    @Test
    void submittedRequestsTakeEffectInOrder() {
        Submitted first = store.submit(WriteOptions.none(), List.of(ITEMS.put("a", Stores.json("1"))));
        Submitted second = store.submit(WriteOptions.none(), List.of(ITEMS.increment("a", "", "1")));
        assertThat(second.await().answers()).containsExactly(new Answer.Total("2"));
        assertThat(first.isDone()).isTrue();
    }

    @Test
    void aRevertIsKnownToItsRequestIdByItsLabel() {
        long one = apply(ITEMS.put("a", Stores.json("1"))).seq();
        long two = apply(ITEMS.put("a", Stores.json("2"))).seq();
        WriteOptions once = WriteOptions.none().requestId("r");
        long seq = store.apply(once, List.of(Step.revert(one, "1h", "items", List.of())))
                .seq();
        assertThat(store.apply(once, List.of(Step.revert(two, "1h", "items", List.of())))
                        .seq())
                .isEqualTo(seq);
        assertThat(store.collection("items", Integer.class).get("a")).contains(1);
        WriteOptions other = WriteOptions.none().requestId("s");
        store.apply(other, List.of(Step.revert(two, "", null, List.of())));
        assertThatThrownBy(() -> store.apply(other, List.of(Step.revert(one, "", null, List.of()))))
                .hasMessageContaining("different request");
    }

    @Test
    void aTransactionReturnsTheValueOfTheRunThatCommitted() {
        Records<Integer> items = store.collection("items", Integer.class);
        items.put("a", 1);
        int seen = store.transactAndGet(transaction -> {
            int value = transaction.collection("items", Integer.class).get("a").orElseThrow();
            if (value == 1) {
                items.put("a", 10);
            }
            transaction.collection("items", Integer.class).put("b", value);
            return value;
        });
        assertThat(seen).isEqualTo(10).isEqualTo(items.get("b").orElseThrow());
        assertThatThrownBy(() -> store.transactAndGet(WriteOptions.none().requestId("r"), transaction -> 1))
                .isInstanceOf(InvalidInputException.class);
    }

    private Claimed<byte[]> claim() {
        return store.awaitClaim(WriteOptions.none(), ITEMS.claim(1, MINUTE), MINUTE, empty -> true)
                .last(Answer.Claims.class)
                .items()
                .get(0);
    }

    private Applied apply(Step... steps) {
        return store.apply(WriteOptions.none(), List.of(steps));
    }
}
