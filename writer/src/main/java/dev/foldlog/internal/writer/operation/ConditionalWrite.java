package dev.foldlog.internal.writer.operation;

import dev.foldlog.error.ConflictException;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongPredicate;
import java.util.function.Predicate;

/**
 * A change to a record that goes ahead only if a rule holds of its version. The result says whether the record was
 * there before, and which version it has afterwards. Both are read under the append lock, so of two requests that race
 * to create a record, only one is told that it did.
 *
 * @param rule is given a test for the versions that the record is at; a missing record is at version 0
 */
public record ConditionalWrite(Target target, Predicate<LongPredicate> rule, Operation change) implements Operation {
    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        long version = document.version(target.collection(), target.key());
        if (!rule.test(named -> document.isAt(target.collection(), target.key(), named))) {
            String found = version == 0 ? " does not exist" : " is at version " + version;
            throw new ConflictException(target.describe() + found, OptionalLong.empty(), version);
        }
        Result result = change.apply(document, nowMillis);
        return result instanceof Result.Sum
                ? result
                : new Result.Written(version > 0, document.version(target.collection(), target.key()));
    }

    @Override
    public Result recall(StoredResult stored) {
        return stored.value() != null ? change.recall(stored) : new Result.Written(stored.found(), stored.version());
    }

    @Override
    public List<?> asked() {
        return change.asked();
    }

    @Override
    public int weightBytes() {
        return change.weightBytes();
    }
}
