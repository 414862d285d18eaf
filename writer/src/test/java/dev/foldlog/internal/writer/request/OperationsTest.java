package dev.foldlog.internal.writer.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.ConflictException;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.projector.adopt.AdoptOptions;
import dev.foldlog.internal.projector.document.FileText;
import dev.foldlog.internal.projector.state.Sandbox;
import dev.foldlog.internal.writer.operation.Check;
import dev.foldlog.internal.writer.operation.Delete;
import dev.foldlog.internal.writer.operation.Get;
import dev.foldlog.internal.writer.operation.Increment;
import dev.foldlog.internal.writer.operation.LeasedItem;
import dev.foldlog.internal.writer.operation.Merge;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Put;
import dev.foldlog.internal.writer.operation.Receipt;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.operation.StoredResult;
import dev.foldlog.internal.writer.operation.Target;
import dev.foldlog.internal.writer.queue.Claim;
import dev.foldlog.internal.writer.queue.Enqueue;
import dev.foldlog.internal.writer.queue.Lease;
import dev.foldlog.internal.writer.queue.QueueAdmin;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Decides requests against state in memory, with no log. */
class OperationsTest {
    private static final Pointer JOBS = Pointer.parse("/jobs");
    private static final long NOW = 1_700_000_000_000L;

    private final Sandbox state = new Sandbox(List.of());

    @BeforeEach
    void adopt() {
        List<Event> events = new ArrayList<>();
        FileText.adopt(Path.of("a.json"), bytes("{\"jobs\":{},\"n\":0.1}"), AdoptOptions.DEFAULT, events::add);
        state.add(events);
    }

    @Test
    void aGetSeesTheOperationsBeforeIt() {
        Target a = new Target(JOBS, "a");
        Outcome outcome =
                commit(null, new Get(a), new Put(a, bytes("{\"x\":1}")), new Merge(a, bytes("{\"y\":2}")), new Get(a));

        assertThat(outcome.results()).startsWith(new Result.Absent(), new Result.Done(), new Result.Done());
        assertThat(outcome.last(Result.Read.class).value()).asString(UTF_8).isEqualTo("{\"x\":1,\"y\":2}");
        assertThat(outcome.last().version()).isEqualTo(outcome.seq());
    }

    @Test
    void aFailedCheckRefusesTheRequest() {
        assertThatThrownBy(() -> commit(null, new Check(new Target(Pointer.ROOT, "n", 0, false))))
                .isInstanceOf(ConflictException.class);
    }

    @Test
    void anEmptyClaimSaysWhenTheNextLeaseEnds() {
        commit(null, enqueue("a"), new Claim(JOBS, 500, 1));

        assertThat(commit(null, new Claim(JOBS, 500, 1)).last()).isEqualTo(new Result.Leased(List.of(), NOW + 500));
    }

    @Test
    void aRepeatedRequestGetsTheSameTypedResults() {
        Operation[] operations = {
            Increment.of(new Target(Pointer.ROOT, "n"), "", "0.2"),
            enqueue("a"),
            enqueue("a"),
            new Delete(new Target(JOBS, "b"), true),
            QueueAdmin.redrive(JOBS, Set.of()),
            new Claim(JOBS, 500, 1)
        };
        Outcome first = commit("id", operations);

        assertThat(first.results())
                .startsWith(
                        new Result.Sum("0.3"),
                        new Result.Enqueued("a", true),
                        new Result.Enqueued("a", false),
                        new Result.Absent(),
                        new Result.Redriven(0));
        assertThat(first.last(Result.Leased.class).items()).hasSize(1);
        assertThat(commit("id", operations))
                .usingRecursiveComparison()
                .withStrictTypeChecking()
                .isEqualTo(first);
    }

    @Test
    void resultsAreRememberedInTheDocumentedForm() {
        assertThat(StoredResult.of(new Result.Enqueued("a", false)).encode())
                .hasToString("{\"found\":false,\"version\":0,\"value\":\"a\"}");
        assertThat(StoredResult.of(new Result.Leased(List.of(), 7)).encode())
                .hasToString("{\"found\":false,\"version\":7,\"value\":[]}");
        assertThat(StoredResult.of(new Result.Written(false, 3)).encode())
                .hasToString("{\"found\":false,\"version\":3}");
    }

    @Test
    void aReceiptIsDigestedAsItsText() {
        Receipt receipt = new Receipt(7, JOBS, "a");

        assertThat(RequestDigest.of("id", Lease.ack(receipt, null).asked()))
                .isEqualTo(RequestDigest.of("id", List.of("ack", List.of(receipt.text()))));
    }

    @Test
    void anAckInAnInnerQueueIsANoteOnTheItemThatItsWorkerHolds() {
        Pointer inner = Pointer.parse("/jobs/a");
        commit(null, new Put(new Target(JOBS, "a"), bytes("{\"step\":1}")));
        Receipt step = claim(inner).get(0).receipt();
        Receipt outer = claim(JOBS).get(0).receipt();

        commit(null, Lease.ack(step, null), Lease.extend(outer, Duration.ofSeconds(1)));
        commit(null, Lease.ack(outer, null));

        assertThat(commit(null, new Get(new Target(JOBS, "a"))).last()).isEqualTo(new Result.Absent());
    }

    private List<LeasedItem> claim(Pointer queue) {
        return commit(null, new Claim(queue, 500, 1)).last(Result.Leased.class).items();
    }

    private Outcome commit(@Nullable String id, Operation... operations) {
        Request.Decision decision = new Request(List.of(operations), Origin.here(), id).decide(state.view(), NOW);
        if (!decision.events().isEmpty()) {
            state.add(decision.events());
        }
        return decision.outcome();
    }

    private static Enqueue enqueue(String key) {
        return new Enqueue(JOBS, key, bytes("{}"), Duration.ZERO);
    }

    private static byte[] bytes(String json) {
        return json.getBytes(UTF_8);
    }
}
