package dev.foldlog.bench.work;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Files of orders, which nothing was tuned to. */
final class Orders {
    private Orders() {}

    static Path json(Path file, int records) throws IOException {
        Random random = new Random(records);
        return Files.writeString(
                file,
                IntStream.range(0, records)
                        .mapToObj(id -> "\t{\"id\": " + id + ", \"city\": \"c" + random.nextInt(300)
                                + "\", \"name\": \"Zoë " + Long.toHexString(random.nextLong())
                                + "\", \"lines\": [{\"sku\": " + random.nextInt(9999) + ", \"price\": "
                                + random.nextFloat() + "}]}")
                        .collect(Collectors.joining(",\n", "{\"v\": 1, \"orders\": [\n", "\n]}\n")));
    }

    static Path tdl(Path file, int records) throws IOException {
        Random random = new Random(records);
        return Files.write(
                file,
                IntStream.range(0, records)
                        .mapToObj(id -> "orders id " + id + " city c" + random.nextInt(300) + " name {Zoë "
                                + Long.toHexString(random.nextLong()) + "} {\n\tline sku " + random.nextInt(9999)
                                + " price " + random.nextFloat() + "\n}")
                        .toList());
    }
}
