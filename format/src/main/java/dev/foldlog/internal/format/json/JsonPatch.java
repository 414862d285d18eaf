package dev.foldlog.internal.format.json;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.limits.Limits;

/** JSON Patch, by RFC 6902. A failed {@code test} is a conflict; any other step that cannot apply is invalid. */
public final class JsonPatch {
    private Json document;
    private int stepNumber;
    private long copiedBytes;

    private JsonPatch(Json document) {
        this.document = document;
    }

    /** Returns the result, which may be {@code target} itself, changed. */
    public static Json apply(Json target, Json patch) {
        if (!patch.isArray()) {
            throw new InvalidInputException("a JSON Patch is an array of steps, but this is " + patch.kind()
                    + "; to set fields by example, use merge");
        }
        JsonPatch run = new JsonPatch(target);
        patch.elements().forEach(run::step);
        return run.document;
    }

    private void step(Json step) {
        stepNumber++;
        String op = string(step, "op");
        Pointer path = Pointer.parse(string(step, "path"));
        switch (op) {
            case "add" -> add(path, field(step, "value"));
            case "remove" -> remove(path);
            case "replace" -> replace(path, field(step, "value"));
            case "move" -> move(Pointer.parse(string(step, "from")), path);
            case "copy" -> add(path, copy(existing(Pointer.parse(string(step, "from")))));
            case "test" -> test(path, field(step, "value"));
            default -> throw invalid("there is no op " + JsonText.quoted(op));
        }
    }

    private void add(Pointer path, Json value) {
        if (path.isRoot()) {
            document = value;
            return;
        }
        Json parent = existing(path.parent());
        if (parent.isObject()) {
            parent.with(path.last(), value);
        } else if (parent.isArray()) {
            int size = parent.elements().size();
            int index = path.last().equals("-") ? size : Pointer.index(path.last());
            if (index < 0 || index > size) {
                throw invalid(JsonText.quoted(path.text()) + " is no place in an array of " + size);
            }
            parent.elements().add(index, value);
        } else {
            throw invalid(
                    JsonText.quoted(path.parent().text()) + " is " + parent.kind() + ", so nothing can be added to it");
        }
    }

    private Json remove(Pointer path) {
        Json removed = existing(path);
        if (path.isRoot()) {
            throw invalid("a patch cannot remove the whole record; use delete");
        }
        Json parent = existing(path.parent());
        if (parent.isObject()) {
            parent.members().remove(path.last());
        } else {
            parent.elements().remove(Pointer.index(path.last()));
        }
        return removed;
    }

    private void replace(Pointer path, Json value) {
        existing(path);
        if (!path.isRoot() && existing(path.parent()).isArray()) {
            existing(path.parent()).elements().set(Pointer.index(path.last()), value);
        } else {
            add(path, value);
        }
    }

    private void move(Pointer from, Pointer path) {
        if (from.equals(path)) {
            existing(from);
        } else if (path.text().startsWith(from.text() + "/")) {
            throw invalid("a value cannot move into itself");
        } else {
            add(path, remove(from));
        }
    }

    /** Each copy can double the record, so the limit is checked as it grows. */
    private Json copy(Json value) {
        byte[] bytes = value.toBytes();
        copiedBytes += bytes.length;
        Limits.checkRecord(copiedBytes);
        return Json.of(bytes);
    }

    private void test(Pointer path, Json wanted) {
        if (!JsonEquality.same(path.find(document), wanted)) {
            throw new ConflictException(
                    "step " + stepNumber + " of the patch: the test of " + JsonText.quoted(path.text()) + " failed");
        }
    }

    private Json existing(Pointer path) {
        Json found = path.find(document);
        if (found == null) {
            throw invalid("there is nothing at " + JsonText.quoted(path.text()));
        }
        return found;
    }

    private Json field(Json step, String name) {
        Json value = step.get(name);
        if (value == null) {
            throw invalid("\"" + name + "\" is missing");
        }
        return value;
    }

    private String string(Json step, String name) {
        Json value = field(step, name);
        if (!value.isString()) {
            throw invalid("\"" + name + "\" must be a string");
        }
        return value.text();
    }

    private InvalidInputException invalid(String problem) {
        return new InvalidInputException("step " + stepNumber + " of the patch: " + problem);
    }
}
