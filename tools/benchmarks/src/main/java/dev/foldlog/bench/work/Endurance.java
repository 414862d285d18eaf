package dev.foldlog.bench.work;

import dev.foldlog.Records;
import dev.foldlog.Store;
import dev.foldlog.bench.engine.Engine;
import dev.foldlog.bench.engine.FoldlogEngine;
import dev.foldlog.bench.engine.Mails;
import dev.foldlog.bench.engine.ScatteredKeys;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * Ten minutes of streamed writes over a million keys in a 512 MB heap. It reports the peak use of each resource in each
 * half of the run, so that a leak shows as growth.
 */
public final class Endurance {
    private static final int SECONDS = 600;

    private Endurance() {}

    public static List<String> table(Path arena) {
        return Fixture.inChild("512m", Endurance.class, arena).lines().toList();
    }

    public static void main(String[] arguments) throws Exception {
        Path file = FoldlogEngine.file(Path.of(arguments[0]));
        Mails mails = new Mails();
        System.out.println(
                "| Minutes | Writes a second | Heap after GC, MB | Mappings | Descriptors | Age of the file, s | Segments |\n|---|--:|--:|--:|--:|--:|--:|");
        try (Store store = Store.open(file)) {
            Records<byte[]> records = store.collection("", byte[].class);
            ScatteredKeys keys = new ScatteredKeys(1_000_000);
            Map<String, byte[]> batch = new LinkedHashMap<>();
            CompletableFuture<Long> last = CompletableFuture.completedFuture(1L);
            long count = 0;
            for (int half = 0; half < 2; half++) {
                long[] highest = new long[5];
                long before = count;
                for (long end = System.nanoTime() + SECONDS / 2 * 1_000_000_000L; System.nanoTime() < end; ) {
                    for (int i = 0; i < 200_000; i++, count++) {
                        batch.put(keys.next(), mails.get(count));
                        if (batch.size() == Engine.BATCH) {
                            last = records.putAllAsync(batch);
                            batch.clear();
                        }
                    }
                    long[] now = resources(file);
                    Arrays.setAll(highest, i -> Math.max(highest[i], now[i]));
                }
                System.out.println((half == 0 ? "| 0-5 | " : "| 5-10 | ") + (count - before) / (SECONDS / 2) + " | "
                        + Arrays.stream(highest).mapToObj(Long::toString).collect(Collectors.joining(" | ")) + " |");
            }
            Row.check(last.join(), count / Engine.BATCH + 1);
            Row.check(records.size(), keys.used());
        }
    }

    private static long[] resources(Path file) throws IOException {
        long heap = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
        return new long[] {
            heap >> 20,
            Files.readAllLines(Path.of("/proc/self/maps")).size(),
            Disk.list(Path.of("/proc/self/fd")).size(),
            (System.currentTimeMillis() - Files.getLastModifiedTime(file).toMillis()) / 1000,
            Disk.list(StoreDirectory.beside(file).log()).size()
        };
    }
}
