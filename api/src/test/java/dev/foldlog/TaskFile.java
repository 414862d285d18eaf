package dev.foldlog;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The kinds of file in a {@link SharingSimulation}, as its editors read and write them without foldlog. */
enum TaskFile {
    KEYED,
    KEYLESS,
    TDL;

    private static final Pattern ATTRIBUTE = Pattern.compile("-(\\w+) (?:\\{([^}]*)}|(\\S+))");

    String fileName() {
        return this == TDL ? "db.tdl" : "db.json";
    }

    String field(String name) {
        return this == TDL ? "-" + name : name;
    }

    /** Returns what tells a row from all others. */
    String identity(Map<String, String> row) {
        return row.get(this == KEYLESS ? "text" : "id");
    }

    /** Returns a record's fields, each as text. */
    Map<String, String> row(JsonNode record) {
        Map<String, String> row = new LinkedHashMap<>();
        record.properties()
                .forEach(field -> row.put(
                        field.getKey().replace("-", ""), field.getValue().asString()));
        return row;
    }

    String json(Map<String, String> row) {
        return row.entrySet().stream()
                .map(field -> (this != TDL && field.getValue().matches("\\d+|true|false")
                                ? "\"%s\": %s"
                                : "\"%s\": \"%s\"")
                        .formatted(field(field.getKey()), field.getValue()))
                .collect(joining(", ", "{", "}"));
    }

    String render(Map<String, Map<String, String>> rows) {
        return this == TDL
                ? rows.values().stream().map(TaskFile::tdlLine).collect(joining())
                : rows.values().stream()
                        .map(row -> "    " + json(row))
                        .collect(joining(",\n", "{\n  \"version\": 1,\n  \"tasks\": [\n", "\n  ]\n}\n"));
    }

    /** Returns a file's rows by their identity. It fails if a row is there twice. */
    Map<String, Map<String, String>> parse(String text) {
        Stream<Map<String, String>> all = this == TDL
                ? text.lines().filter(line -> !line.isBlank()).map(TaskFile::tdlRow)
                : Stores.JACKSON.readTree(text).path("tasks").valueStream().map(this::row);
        Map<String, Map<String, String>> rows = new LinkedHashMap<>();
        all.forEach(row -> {
            if (rows.put(identity(row), row) != null) {
                throw new AssertionError(identity(row) + " is doubled in\n" + text);
            }
        });
        return rows;
    }

    private static String tdlLine(Map<String, String> row) {
        return row.entrySet().stream()
                .map(field -> (field.getValue().contains(" ") ? "-%s {%s}" : "-%s %s")
                        .formatted(field.getKey(), field.getValue()))
                .collect(joining(" ", "tasks ", "\n"));
    }

    private static Map<String, String> tdlRow(String line) {
        Map<String, String> row = new LinkedHashMap<>();
        ATTRIBUTE
                .matcher(line)
                .results()
                .forEach(found -> row.put(found.group(1), found.group(found.group(2) != null ? 2 : 3)));
        return row;
    }
}
