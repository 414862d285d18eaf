package dev.foldlog.bench.work;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.foldlog.Store;
import dev.foldlog.internal.format.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs each command once, from a cold start. */
final class CommandSurvey {
    private static final String EDITED = ", after an outside edit";

    private CommandSurvey() {}

    /** Returns the seconds that each step took. */
    static Map<String, Double> time(Path directory, int records) throws Exception {
        Path file = Orders.json(directory.resolve("F"), records);
        Orders.tdl(directory.resolve("F.tdl"), records);
        String launcher = Interfaces.installed().toString();
        Path output = directory.resolve("output");
        Map<String, String> known = new HashMap<>();
        Map<String, Double> seconds = new LinkedHashMap<>();
        for (String step : steps()) {
            List<String> command = new ArrayList<>(List.of(launcher));
            Stream.of(step.replace(EDITED, "").split(" ", -1))
                    .forEach(word -> command.add(known.getOrDefault(word, word)));
            if (step.endsWith(EDITED)) {
                Path edited = directory.resolve(command.get(2));
                Files.writeString(edited, Files.readString(edited).replaceFirst("Zoë", "Zoe"));
            }
            ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
            long start = System.nanoTime();
            Process process = builder.redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
            Row.check(process.waitFor(), 0);
            String label = "`" + step.replace(EDITED, "").replace(" -c orders", "") + "`";
            seconds.put(step.endsWith(EDITED) ? label + EDITED : label, (System.nanoTime() - start) / 1e9);
            known.computeIfAbsent("POINT", first -> {
                try (Store store = Store.openReadOnly(file)) {
                    return Long.toString(store.snapshot().seq());
                }
            });
            if (step.startsWith("claim")) {
                known.put(
                        "RECEIPT",
                        Json.of(Files.readAllBytes(output)).require("receipt").text());
            }
        }
        return seconds;
    }

    private static List<String> steps() throws IOException {
        try (InputStream in = requireNonNull(CommandSurvey.class.getResourceAsStream("commands.txt"))) {
            return new String(in.readAllBytes(), UTF_8).lines().toList();
        }
    }
}
