package dev.foldlog.bench.work;

import dev.foldlog.Store;
import dev.foldlog.internal.format.json.Json;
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
    private static final List<String> STEPS = List.of(
            "init F",
            "put F -c orders 1 {}",
            "merge F -c orders 2 {\"paid\":true}",
            "patch F -c orders 2 [] --no-publish",
            "increment F stats /n --no-publish",
            "delete F -c orders 3 --no-publish",
            "get F -c orders 7",
            "get F -c orders 7 --at POINT",
            "list F -c orders",
            "list F -c orders --where city=c7",
            "export F",
            "log F",
            "log F --key 7",
            "diff F POINT",
            "revert F -c orders --to POINT 2",
            "status F",
            "anchor F",
            "enqueue F -c orders {} --no-publish",
            "claim F -c orders --no-publish",
            "extend F RECEIPT --no-publish",
            "ack F RECEIPT --no-publish",
            "claim F -c orders --max 1 --no-publish",
            "nack F RECEIPT --no-publish",
            "queue F -c orders",
            "enqueue F -c jobs {}",
            "work F -c jobs --drain -- true",
            "lock F -- true",
            "unlock F",
            "compact F" + EDITED,
            "conflicts F",
            "compact F --archive",
            "verify F",
            "repair F --dry-run",
            "backup F F.backup",
            "rebuild F.backup --out F.rebuilt",
            "restore F.backup F.restored",
            "erase F -c orders 9 --yes",
            "revert F --to POINT",
            "prune F --before 1ms --yes",
            "init F.tdl --key orders=id",
            "put F.tdl -c orders 1 {}",
            "list F.tdl -c orders",
            "compact F.tdl" + EDITED);

    private CommandSurvey() {}

    /** Returns the seconds that each step took. */
    static Map<String, Double> time(Path directory, int records) throws Exception {
        Path file = Orders.json(directory.resolve("F"), records);
        Orders.tdl(directory.resolve("F.tdl"), records);
        String launcher = Interfaces.installed().toString();
        Path output = directory.resolve("output");
        Map<String, String> known = new HashMap<>();
        Map<String, Double> seconds = new LinkedHashMap<>();
        for (String step : STEPS) {
            List<String> command = new ArrayList<>(List.of(launcher));
            Stream.of(step.replace(EDITED, "").split(" ", -1))
                    .forEach(word -> command.add(known.getOrDefault(word, word)));
            if (step.endsWith(EDITED)) {
                Path edited = directory.resolve(command.get(2));
                Files.writeString(edited, Files.readString(edited).replaceFirst("Zoë", "Zoe"));
            }
            long start = System.nanoTime();
            Row.check(
                    new ProcessBuilder(command)
                            .directory(directory.toFile())
                            .redirectErrorStream(true)
                            .redirectOutput(output.toFile())
                            .start()
                            .waitFor(),
                    0);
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
}
