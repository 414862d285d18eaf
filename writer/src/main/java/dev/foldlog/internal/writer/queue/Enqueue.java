package dev.foldlog.internal.writer.queue;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonItems;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.layout.KeyField;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.layout.Shape;
import dev.foldlog.internal.writer.edit.BlindWrite;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import dev.foldlog.internal.writer.edit.UnknownRow;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.operation.StoredResult;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Adds an item. Its result is {@link Result.Enqueued}. */
public final class Enqueue implements Operation {

    /** A random suffix, so that the keys generated here differ from those of other processes. */
    private static final String PROCESS =
            HexFormat.of().toHexDigits(new SecureRandom().nextLong()).substring(6);

    private static final AtomicLong LAST_MICROS = new AtomicLong();

    private final Pointer collection;
    private final @Nullable String key;
    private final byte[] value;
    private final long delayMillis;
    private @Nullable String generated;

    public Enqueue(Pointer collection, @Nullable String key, byte[] value, Duration delay) {
        this.collection = collection;
        this.key = key == null ? null : Limits.checkText("the key", key);
        this.value = value;
        this.delayMillis = Lease.millis(delay);
    }

    public static String key(Result result) {
        return result.as(Result.Enqueued.class).key();
    }

    @Override
    public List<?> asked() {
        return Arrays.asList(Cause.ENQUEUE.word(), collection, key, value, delayMillis);
    }

    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        String pointer = document.create(collection);
        Shape shape = document.view().layout().requireShape(pointer);
        String keyField = shape.keyField();
        String given = key != null || keyField == null ? key : KeyField.read(value, 0, keyField);
        if (given != null && document.version(collection, Limits.checkText("the key", given)) > 0) {
            return new Result.Enqueued(given, false);
        }
        UnknownRow unknown = given == null ? null : UnknownRow.of(document, collection, given);
        if (unknown != null) {
            unknown.refuseIfId();
        }
        String name = given != null
                ? given
                : requireNonNullElseGet(document.nextCountedKey(Cause.ENQUEUE, pointer), this::generated);
        String chosen = document.storedKey(pointer, name);
        document.put(Cause.ENQUEUE, collection, name, value, DocumentEditor.Reach.NONE);
        if (delayMillis > 0) {
            LedgerEditor ledger = new LedgerEditor(document, pointer, Cause.ENQUEUE);
            ledger.renew(requireNonNull(document.view().get(pointer, chosen)), nowMillis, delayMillis);
            ledger.save();
        }
        return new Result.Enqueued(chosen, true);
    }

    @Override
    public @Nullable Event blindEvent(Layout layout) {
        Shape shape = key != null || delayMillis > 0 ? null : layout.shape(collection.text());
        String keyField = shape == null ? null : shape.keyField();
        boolean takesAnyKey = shape != null
                && (!shape.isArray()
                        || (keyField != null
                                && layout.textKeyed().contains(collection.text())
                                && JsonItems.member(value, 0, keyField) == null));
        return takesAnyKey ? BlindWrite.put(Cause.ENQUEUE, layout, collection, generated(), value) : null;
    }

    @Override
    public Result blindResult() {
        return new Result.Enqueued(generated(), true);
    }

    @Override
    public Result recall(StoredResult stored) {
        Json chosen = stored.value();
        return chosen != null && chosen.isString()
                ? new Result.Enqueued(chosen.text(), stored.found())
                : stored.plain();
    }

    @Override
    public int weightBytes() {
        return value.length;
    }

    /** Returns this item's generated key. Such keys rise with time, and never look like a number. */
    private String generated() {
        if (generated == null) {
            long micros = LAST_MICROS.accumulateAndGet(
                    System.currentTimeMillis() * 1000, (last, now) -> Math.max(last + 1, now));
            generated = Long.toString(micros, 36) + "-" + PROCESS;
        }
        return generated;
    }
}
