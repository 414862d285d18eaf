package dev.foldlog.bench.work;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Times each command and each Java call on three sizes of file. */
public final class Survey {
    private interface Timer {
        Map<String, Double> time(Path arena, int records) throws Exception;
    }

    private Survey() {}

    public static List<String> table(Path arena) throws Exception {
        List<String> lines = new ArrayList<>(table("Seconds for", "%.2f", arena, CommandSurvey::time));
        lines.add("");
        CallSurvey.time(Files.createDirectory(arena.resolve("warm-up")), 5000);
        lines.addAll(table("Milliseconds for", "%.3f", arena, CallSurvey::time));
        return lines;
    }

    private static List<String> table(String heading, String format, Path arena, Timer timer) throws Exception {
        Map<String, String> lines = new LinkedHashMap<>(
                Map.of("", "| " + heading + " | 100 records | 50,000 | 500,000 |\n|---|--:|--:|--:|"));
        for (int records : new int[] {100, 50_000, 500_000}) {
            timer.time(Files.createTempDirectory(arena, "survey-"), records)
                    .forEach((step, time) -> lines.put(
                            step,
                            lines.getOrDefault(step, "| " + step + " |") + " "
                                    + String.format(Locale.ROOT, format, time) + " |"));
        }
        return List.copyOf(lines.values());
    }
}
