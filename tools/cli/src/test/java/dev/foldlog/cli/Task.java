package dev.foldlog.cli;

import java.util.List;
import java.util.regex.Pattern;

/** A record of a {@link SharedFile}. */
record Task(String id, String text, int n) {
    static final Task A = new Task("a", "buy some milk", 0);
    static final Task B = new Task("b", "pay the rent", 0);
    static final Task C = new Task("c", "walk the dog", 0);
    static final Task D = new Task("d", "call the plumber", 0);
    static final Task E = new Task("e", "water the ferns", 0);

    private static final Pattern IN_JSON = Pattern.compile(
            "\"-?(?:id|who)\":\\s*\"(\\w+)\",\\s*\"-?text\":\\s*\"([^\"]*)\",\\s*\"-?n\":\\s*\"?(\\d+)");
    private static final Pattern IN_TDL =
            Pattern.compile("-(?:id|who) +(\\w+) +-text +[{\"]([^}\"]*)[}\"] +-n +(\\d+)");

    /** Returns the tasks in a file's text or a command's output, in order. */
    static List<Task> in(String text) {
        return (text.contains("\"-text\"") || text.contains("\"text\"") ? IN_JSON : IN_TDL)
                .matcher(text)
                .results()
                .map(found -> new Task(found.group(1), found.group(2), Integer.parseInt(found.group(3))))
                .toList();
    }

    Task with(String newText) {
        return new Task(id, newText, n);
    }

    Task with(int newN) {
        return new Task(id, text, newN);
    }
}
