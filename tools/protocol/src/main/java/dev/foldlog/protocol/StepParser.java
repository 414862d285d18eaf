package dev.foldlog.protocol;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.Step;
import dev.foldlog.Steps;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads the requests that change records, and the steps of a {@code txn}. Not thread-safe. */
final class StepParser {
    private static final Duration DEFAULT_LEASE = Duration.ofSeconds(30);

    /** Caches the last collection that was parsed, since most requests name the same one as the request before. */
    private String lastCollection = "";

    private Steps lastSteps = Steps.on("");

    Steps stepsOn(String collection) {
        if (!collection.equals(lastCollection)) {
            lastSteps = Steps.on(collection);
            lastCollection = collection;
        }
        return lastSteps;
    }

    List<Step> steps(Fields fields, String collection) {
        Json ops = fields.required("ops");
        if (!ops.isArray()) {
            throw new InvalidInputException("\"ops\" must be an array");
        }
        List<Step> steps = new ArrayList<>();
        for (Json element : ops.elements()) {
            try {
                Fields stepFields = new Fields(element);
                String op = stepFields.requiredText("op");
                Step step = step(op, stepFields, requireNonNullElse(stepFields.text("collection"), collection));
                stepFields.requireNoMore(op);
                steps.add(step);
            } catch (InvalidInputException e) {
                throw new InvalidInputException("step " + (steps.size() + 1) + " of \"ops\": " + e.getMessage(), e);
            }
        }
        return steps;
    }

    Step step(String op, Fields fields, String collection) {
        Steps steps = stepsOn(collection);
        return switch (op) {
            case "put" -> withConditions(steps, fields, false).put(fields.requiredText("key"), fields.value("value"));
            case "merge" ->
                withConditions(steps, fields, false).merge(fields.requiredText("key"), fields.value("value"));
            case "patch" ->
                withConditions(steps, fields, false).patch(fields.requiredText("key"), fields.value("value"));
            case "increment" ->
                withConditions(steps, fields, false)
                        .increment(
                                fields.requiredText("key"),
                                requireNonNullElse(fields.text("path"), ""),
                                requireNonNullElse(fields.text("by"), "1"));
            case "delete" -> withConditions(steps, fields, false).delete(fields.requiredText("key"));
            case "check" -> withConditions(steps, fields, true).check(fields.requiredText("key"));
            case "get" -> steps.get(fields.requiredText("key"));
            case "enqueue" ->
                steps.enqueue(fields.text("key"), fields.value("value"), fields.seconds("delay", Duration.ZERO));
            case "claim" ->
                steps.claim(
                        (int) Math.min(Integer.MAX_VALUE, fields.count("max", 1)),
                        fields.seconds("lease", DEFAULT_LEASE));
            case "ack" -> Step.ack(fields.requiredText("receipt"), fields.has("keep") ? fields.value("keep") : null);
            case "nack" ->
                Step.nack(
                        fields.requiredText("receipt"),
                        fields.seconds("delay", Duration.ZERO),
                        requireNonNullElse(fields.text("reason"), ""));
            case "extend" -> Step.extend(fields.requiredText("receipt"), fields.seconds("lease", DEFAULT_LEASE));
            case "redrive" -> steps.redrive(fields.has("key") ? Set.of(fields.requiredText("key")) : Set.of());
            case "cursor" -> Step.moveCursor(fields.requiredText("name"), fields.count("seq", 0));
            default -> throw new InvalidInputException("there is no op " + JsonText.quoted(op) + " here");
        };
    }

    private static Steps withConditions(Steps steps, Fields fields, boolean needsOne) {
        long version = fields.count("ifVersion", -1);
        boolean absent = fields.flag("ifAbsent");
        if (absent && version > 0) {
            throw new InvalidInputException("\"ifVersion\" and \"ifAbsent\" cannot both hold");
        }
        if (needsOne && !absent && version < 0) {
            throw new InvalidInputException("a check needs \"ifVersion\" or \"ifAbsent\"");
        }
        Steps conditional = absent ? steps.ifVersion(0) : version >= 0 ? steps.ifVersion(version) : steps;
        return fields.flag("force") ? conditional.force() : conditional;
    }
}
