package dev.foldlog.internal.writer.queue;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import dev.foldlog.internal.writer.operation.LeasedItem;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.operation.StoredResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Leases the oldest ready items. Its result is {@link Result.Leased}. */
public record Claim(Pointer collection, long leaseMillis, int most) implements Operation {
    public static final Duration LEASE = Duration.ofSeconds(30);

    public Claim {
        if (leaseMillis <= 0 || most < 1 || most > 10_000) {
            throw new InvalidInputException("a claim takes from 1 to 10000 items, under a lease longer than 0");
        }
    }

    /**
     * Returns whether a claim that found nothing might succeed now, although nothing has been written since. That is so
     * if a lease or a delay may have ended, or if the clock has gone back.
     */
    public static boolean isWorthRepeating(Result.Leased empty, long decidedMillis, long nowMillis) {
        return empty.nextWakeMillis() > 0
                && (nowMillis >= empty.nextWakeMillis() || Ledger.isAhead(decidedMillis, nowMillis));
    }

    @Override
    public List<?> asked() {
        return List.of(Cause.CLAIM.word(), collection, leaseMillis, most);
    }

    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        String pointer = document.find(collection);
        return pointer == null
                ? new Result.Leased(List.of(), 0)
                : new ClaimPass(document, new LedgerEditor(document, pointer, Cause.CLAIM), nowMillis, this).claim();
    }

    @Override
    public Result recall(StoredResult stored) {
        Json items = stored.value();
        if (items == null || !items.isArray()) {
            return stored.plain();
        }
        List<LeasedItem> leased = new ArrayList<>();
        for (Json item : items.elements()) {
            if (!item.isObject() || item.get("receipt") == null) {
                return stored.plain();
            }
            leased.add(LeasedItem.decode(item));
        }
        return new Result.Leased(leased, stored.version());
    }
}
