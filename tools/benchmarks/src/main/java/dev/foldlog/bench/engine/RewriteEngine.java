package dev.foldlog.bench.engine;

import dev.foldlog.internal.log.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** What foldlog replaces: take a lock file, parse the whole file, change it, write it out, sync and rename. */
final class RewriteEngine implements Engine {
    private final ObjectMapper mapper = new JsonMapper();
    private final Disk disk = new Disk();
    private final Path directory;
    private final Path file;

    RewriteEngine(Path directory) {
        this.directory = directory;
        this.file = directory.resolve("store.json");
    }

    @Override
    public Session session() {
        Map<String, JsonNode> batch = new LinkedHashMap<>();
        return new Session() {
            @Override
            public void put(String key, byte[] value) throws IOException {
                rewrite(Map.of(key, mapper.readTree(value)));
            }

            @Override
            public void stream(String key, byte[] value) throws IOException {
                batch.put(key, mapper.readTree(value));
                if (batch.size() == BATCH) {
                    flush();
                }
            }

            @Override
            public void flush() throws IOException {
                rewrite(batch);
                batch.clear();
            }
        };
    }

    private void rewrite(Map<String, JsonNode> changes) throws IOException {
        Path lock = directory.resolve("lock");
        while (!lock.toFile().createNewFile()) {
            LockSupport.parkNanos(100_000);
        }
        try {
            Path draft = directory.resolve("draft");
            mapper.writerWithDefaultPrettyPrinter().writeValue(draft, read().setAll(changes));
            disk.sync(draft);
            disk.rename(draft, file);
            disk.syncDirectory(directory);
        } finally {
            Files.delete(lock);
        }
    }

    private ObjectNode read() {
        return Files.exists(file) ? (ObjectNode) mapper.readTree(file) : mapper.createObjectNode();
    }

    @Override
    public long count() {
        return read().size();
    }

    @Override
    public void close() {}
}
