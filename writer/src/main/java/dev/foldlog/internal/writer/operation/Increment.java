package dev.foldlog.internal.writer.operation;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonEquality;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;

/** Adds to a number inside a record, exactly. What is missing on the way is created, and the number starts at 0. */
public record Increment(Target target, Pointer path, BigDecimal amount) implements Operation {

    private static final Pattern NUMBER = Pattern.compile("[-+]?[0-9]+(\\.[0-9]+)?([eE][-+]?[0-9]+)?");
    /** Reads the pointer and the amount as users write them. */
    public static Increment of(Target target, String pointer, String amount) {
        BigDecimal number = NUMBER.matcher(amount).matches()
                ? JsonEquality.decimal(Json.literal(amount.startsWith("+") ? amount.substring(1) : amount))
                : null;
        if (number == null) {
            throw new InvalidInputException(
                    "the amount to add must be a number of at most 1000 digits, not " + JsonText.quoted(amount));
        }
        Pointer path = Pointer.parse(Limits.checkText("the pointer", pointer));
        return new Increment(target, path, number);
    }

    public static BigDecimal sum(Result result) {
        return result.as(Result.Sum.class).decimal();
    }

    @Override
    public List<?> asked() {
        return List.of(Cause.INCREMENT.word(), target.collection(), target.key(), path, amount);
    }

    @Override
    public Result apply(DocumentEditor document, long nowMillis) {
        Json record = target.read(document);
        Json counter = record == null ? null : path.find(record);
        BigDecimal current = counter == null ? BigDecimal.ZERO : JsonEquality.decimal(counter);
        if (current == null) {
            Json found = requireNonNull(counter);
            throw invalid(path, found.isNumber() ? "a number too large to add to" : found.kind() + ", not a number");
        }
        Json sum = Json.literal(current.add(amount).toPlainString());
        Json edited = path.isRoot() ? sum : with(record == null ? Json.object() : record, sum);
        target.write(Cause.INCREMENT, document, edited, DocumentEditor.Reach.EDIT);
        return new Result.Sum(sum.text());
    }

    @Override
    public Result recall(StoredResult stored) {
        Json sum = stored.value();
        return sum != null && sum.isNumber() ? new Result.Sum(sum.text()) : stored.plain();
    }

    private Json with(Json record, Json sum) {
        Json parent = record;
        Pointer reached = Pointer.ROOT;
        for (String segment : path.segments()) {
            Json next = Pointer.step(parent, segment);
            if (next == null && !parent.isObject()) {
                throw invalid(reached, parent.kind() + " without " + JsonText.quoted(segment));
            }
            reached = Pointer.parse(Pointer.child(reached.text(), segment));
            next = reached.equals(path) ? sum : next != null ? next : Json.object();
            if (parent.isObject()) {
                parent.with(segment, next);
            } else {
                parent.elements().set(Pointer.index(segment), next);
            }
            parent = next;
        }
        return record;
    }

    private InvalidInputException invalid(Pointer place, String found) {
        return new InvalidInputException("cannot increment: "
                + (place.isRoot() ? "" : JsonText.quoted(place.text()) + " of ") + target.describe() + " is " + found);
    }
}
