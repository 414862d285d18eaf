package dev.foldlog.bench.work;

import dev.foldlog.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Times each command once from a cold start, on a small and a large file of orders that nothing else was tuned to. */
public final class Survey {
    private static final List<String> STEPS = List.of(
            "init F",
            "put F -c orders 1 {}",
            "merge F -c orders 2 {\"paid\":true}",
            "increment F stats /n --no-publish",
            "get F -c orders 7",
            "get F -c orders 7 --at 1",
            "list F -c orders",
            "list F -c orders --where city=c7",
            "export F",
            "log F",
            "log F --key 7",
            "diff F 1h",
            "status F",
            "enqueue F -c orders {} --no-publish",
            "claim F -c orders --no-publish",
            "queue F -c orders",
            "EDIT",
            "compact F",
            "compact F --archive",
            "verify F",
            "backup F F.backup",
            "rebuild F.backup --out F.rebuilt",
            "restore F.backup F.restored",
            "erase F -c orders 9 --yes",
            "prune F --before 1ms --yes");

    private Survey() {}

    public static List<String> table(Path arena) throws Exception {
        List<Double> small = time(arena, 100);
        List<Double> middle = time(arena, 50_000);
        List<Double> large = time(arena, 500_000);
        List<String> lines =
                new ArrayList<>(List.of("| Seconds for | 100 records | 50,000 | 500,000 |\n|---|--:|--:|--:|"));
        for (int i = 0; i < STEPS.size(); i++) {
            if (!STEPS.get(i).equals("EDIT")) {
                String step = "`" + STEPS.get(i).replace(" -c orders", "").replace("1h", "POINT") + "`"
                        + (i > 0 && STEPS.get(i - 1).equals("EDIT") ? ", after an outside edit" : "");
                lines.add(String.format(
                        Locale.ROOT, "| %s | %.2f | %.2f | %.2f |", step, small.get(i), middle.get(i), large.get(i)));
            }
        }
        return lines;
    }

    private static List<Double> time(Path arena, int records) throws Exception {
        Random random = new Random(records);
        Path file = Files.writeString(
                arena.resolve(records + ".json"),
                IntStream.range(0, records)
                        .mapToObj(id ->
                                "\t{\"id\": " + id + ", \"city\": \"c" + random.nextInt(300) + "\", \"name\": \"Zoë "
                                        + Long.toHexString(random.nextLong()) + "\", \"lines\": [{\"sku\": "
                                        + random.nextInt(9999) + ", \"price\": " + random.nextFloat() + "}]}")
                        .collect(Collectors.joining(",\n", "{\"v\": 1, \"orders\": [\n", "\n]}\n")));
        String launcher = Interfaces.installed().toString();
        String adopted = "1";
        List<Double> seconds = new ArrayList<>();
        for (String step : STEPS) {
            List<String> command = step.equals("EDIT")
                    ? List.of("sed", "-i", "s/\"id\": 5,/\"id\": 5, \"edited\": 1,/", file.toString())
                    : List.of((launcher + "\0"
                                    + step.replace("1h", adopted)
                                            .replace("--at 1", "--at " + adopted)
                                            .replace(' ', '\0')
                                            .replace("F", file.toString()))
                            .split("\0", -1));
            long start = System.nanoTime();
            Row.check(
                    new ProcessBuilder(command)
                            .redirectErrorStream(true)
                            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                            .start()
                            .waitFor(),
                    0);
            seconds.add((System.nanoTime() - start) / 1e9);
            if (seconds.size() == 1) {
                adopted = Programs.output(launcher, "anchor", file).replaceFirst("(?s):.*", "");
            }
        }
        return seconds;
    }
}
