package dev.foldlog;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.api.typed.RecordCodec;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.writer.operation.Check;
import dev.foldlog.internal.writer.operation.ConditionalWrite;
import dev.foldlog.internal.writer.operation.Delete;
import dev.foldlog.internal.writer.operation.Get;
import dev.foldlog.internal.writer.operation.Increment;
import dev.foldlog.internal.writer.operation.Merge;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Patch;
import dev.foldlog.internal.writer.operation.Put;
import dev.foldlog.internal.writer.operation.Target;
import dev.foldlog.internal.writer.queue.Claim;
import dev.foldlog.internal.writer.queue.Enqueue;
import dev.foldlog.internal.writer.queue.Lease;
import dev.foldlog.internal.writer.queue.QueueAdmin;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes the {@link Step}s of one collection. Values and patches are JSON in UTF-8. It is immutable: each method that
 * adds a condition returns a changed copy. The conditions apply to {@code put}, {@code merge}, {@code patch},
 * {@code increment}, the two deletes and {@code check}; the other steps refuse them.
 *
 * <pre>{@code
 * Steps stock = Steps.on("stock");
 * store.apply(
 *         WriteOptions.none(),
 *         List.of(stock.ifVersion(7).delete("bolts"), stock.increment("stats", "/gone", "1")));
 * }</pre>
 */
public final class Steps {
    private final Pointer collection;
    private final long ifVersion;
    private final boolean forced;
    private final @Nullable Precondition precondition;

    private Steps(Pointer collection, long ifVersion, boolean forced, @Nullable Precondition precondition) {
        this.collection = collection;
        this.ifVersion = ifVersion;
        this.forced = forced;
        this.precondition = precondition;
    }

    /** Returns the steps of a collection, which is named as for {@link Store#collection(String, Class)}. */
    public static Steps on(String collection) {
        return new Steps(Pointer.ofCollection(collection), Target.ANY, false, null);
    }

    /** Requires the record to be at a version. Version 0 requires it to be missing. */
    public Steps ifVersion(long version) {
        if (ifVersion != Target.ANY && ifVersion != version) {
            throw new InvalidInputException("a record cannot be required to be at two versions");
        }
        return new Steps(collection, Target.version(version), forced, precondition);
    }

    /** Requires a precondition too. Each step but an increment is then answered with {@link Answer.Changed}. */
    public Steps provided(Precondition precondition) {
        return new Steps(
                collection,
                ifVersion,
                forced,
                this.precondition == null ? precondition : this.precondition.and(precondition));
    }

    /** Allows replacing or deleting a record that is itself a collection with records in it. */
    public Steps force() {
        return new Steps(collection, ifVersion, true, precondition);
    }

    /** See {@link Records#put}. */
    public Step put(String key, byte[] value) {
        return change(key, new Put(target(key), RecordCodec.RAW.encode(value)));
    }

    /** See {@link Records#merge}. */
    public Step merge(String key, byte[] patch) {
        return change(key, new Merge(target(key), RecordCodec.RAW.encode(patch)));
    }

    /** See {@link Records#patch}. */
    public Step patch(String key, byte[] patch) {
        return change(key, new Patch(target(key), RecordCodec.RAW.encode(patch)));
    }

    /** See {@link Records#increment}. The amount is a JSON number, and the answer is {@link Answer.Total}. */
    public Step increment(String key, String pointer, String amount) {
        return change(key, Increment.of(target(key), pointer, amount));
    }

    /**
     * See {@link Records#delete}. It need not check whether the record exists, so it is quicker than
     * {@link #deleteIfPresent}.
     */
    public Step delete(String key) {
        return change(key, new Delete(target(key), false));
    }

    /**
     * Like {@link #delete}, but a missing record is answered with {@link Answer.NotThere}, and nothing is logged for
     * it.
     */
    public Step deleteIfPresent(String key) {
        return change(key, new Delete(target(key), true));
    }

    /** Checks the conditions and changes nothing. With it, a request can depend on a record that it does not change. */
    public Step check(String key) {
        if (ifVersion == Target.ANY && precondition == null) {
            throw new InvalidInputException("a check needs a version or a precondition");
        }
        return change(key, new Check(target(key)));
    }

    /** Reads a record as the steps before it left it. The answer is {@link Answer.Found} or {@link Answer.NotThere}. */
    public Step get(String key) {
        return Step.of(new Get(new Target(unconditional(), key)));
    }

    /** See {@link WorkQueue#enqueue(String, Object, Duration)}. The answer is {@link Answer.Queued}. */
    public Step enqueue(@Nullable String key, byte[] value, Duration delay) {
        byte[] json = RecordCodec.RAW.encode(value);
        Enqueue enqueue = new Enqueue(unconditional(), key, json, delay);
        // An Enqueue keeps the key that it generates, so each request needs its own, or one would overwrite the other.
        return key != null ? Step.of(enqueue) : new Step(store -> new Enqueue(collection, null, json, delay));
    }

    /** Leases up to {@code most} of the oldest ready items. The answer is {@link Answer.Claims}. */
    public Step claim(int most, Duration lease) {
        return Step.of(new Claim(unconditional(), Lease.millis(lease), most));
    }

    /** See {@link WorkQueue#redrive}. The answer is {@link Answer.Redrove}. */
    public Step redrive(Set<String> keys) {
        return Step.of(QueueAdmin.redrive(unconditional(), Set.copyOf(keys)));
    }

    /** See {@link WorkQueue#setAttempts} and {@link WorkQueue#setReadyWhen}. Null leaves a setting as it is. */
    public Step configureQueue(@Nullable Long attempts, @Nullable String readyWhen) {
        return Step.of(
                QueueAdmin.configure(unconditional(), attempts == null ? 0 : QueueAdmin.attempts(attempts), readyWhen));
    }

    /** Returns the collection, for a step that cannot honour a condition. */
    private Pointer unconditional() {
        if (ifVersion != Target.ANY || precondition != null) {
            throw new InvalidInputException("this step takes no condition; put a check before it");
        }
        return collection;
    }

    private Target target(String key) {
        return new Target(collection, key, ifVersion, forced);
    }

    private Step change(String key, Operation operation) {
        return Step.of(
                precondition == null ? operation : new ConditionalWrite(target(key), precondition::holds, operation));
    }
}
