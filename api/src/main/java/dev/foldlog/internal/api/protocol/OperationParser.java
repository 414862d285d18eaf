package dev.foldlog.internal.api.protocol;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.api.store.Follower;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.writer.operation.Check;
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
import dev.foldlog.internal.writer.operation.Receipt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Reads the requests that change records, and the steps of a {@code txn}. Not thread-safe. */
final class OperationParser {
    private String lastName = "";
    private Pointer lastCollection = Pointer.ROOT;

    Pointer collection(Fields fields, Pointer otherwise) {
        String name = fields.text("collection");
        if (name != null && !name.equals(lastName)) {
            lastCollection = Pointer.ofCollection(name);
            lastName = name;
        }
        return name == null ? otherwise : lastCollection;
    }

    List<Operation> steps(Fields fields, Pointer collection) {
        Json steps = fields.required("ops");
        if (!steps.isArray()) {
            throw new InvalidInputException("\"ops\" must be an array");
        }
        List<Operation> operations = new ArrayList<>();
        for (Json step : steps.elements()) {
            try {
                Fields stepFields = new Fields(step);
                String op = stepFields.requiredText("op");
                operations.add(operation(op, stepFields, collection(stepFields, collection)));
                stepFields.requireNoMore(op);
            } catch (InvalidInputException e) {
                throw new InvalidInputException(
                        "step " + (operations.size() + 1) + " of \"ops\": " + e.getMessage(), e);
            }
        }
        return operations;
    }

    Operation operation(String op, Fields fields, Pointer collection) {
        return switch (op) {
            case "put" -> new Put(target(fields, collection), fields.value("value"));
            case "merge" -> new Merge(target(fields, collection), fields.value("value"));
            case "patch" -> new Patch(target(fields, collection), fields.value("value"));
            case "increment" ->
                Increment.of(
                        target(fields, collection),
                        Objects.requireNonNullElse(fields.text("path"), ""),
                        Objects.requireNonNullElse(fields.text("by"), "1"));
            case "delete" -> new Delete(target(fields, collection), false);
            case "check" -> check(target(fields, collection));
            case "get" -> new Get(new Target(collection, fields.requiredText("key")));
            case "enqueue" ->
                new Enqueue(
                        collection, fields.text("key"), fields.value("value"), fields.seconds("delay", Duration.ZERO));
            case "claim" ->
                new Claim(collection, Lease.millis(fields.seconds("lease", Claim.LEASE)), (int)
                        Math.min(Integer.MAX_VALUE, fields.count("max", 1)));
            case "ack" -> Lease.ack(receipt(fields), fields.has("keep") ? fields.value("keep") : null);
            case "nack" ->
                Lease.nack(
                        receipt(fields),
                        fields.seconds("delay", Duration.ZERO),
                        requireNonNullElse(fields.text("reason"), ""));
            case "extend" -> Lease.extend(receipt(fields), fields.seconds("lease", Claim.LEASE));
            case "redrive" ->
                QueueAdmin.redrive(collection, fields.has("key") ? Set.of(fields.requiredText("key")) : Set.of());
            case "cursor" -> Follower.moveCursor(fields.requiredText("name"), fields.count("seq", 0));
            default -> throw new InvalidInputException("there is no op " + JsonText.quoted(op) + " here");
        };
    }

    private static Receipt receipt(Fields fields) {
        return Receipt.parse(fields.requiredText("receipt"));
    }

    private static Check check(Target target) {
        if (target.ifVersion() == Target.ANY) {
            throw new InvalidInputException("a check needs \"ifVersion\" or \"ifAbsent\"");
        }
        return new Check(target);
    }

    private static Target target(Fields fields, Pointer collection) {
        long version = fields.count("ifVersion", Target.ANY);
        boolean absent = fields.flag("ifAbsent");
        if (absent && version > 0) {
            throw new InvalidInputException("\"ifVersion\" and \"ifAbsent\" cannot both hold");
        }
        return new Target(collection, fields.requiredText("key"), absent ? 0 : version, fields.flag("force"));
    }
}
