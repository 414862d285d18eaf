package dev.foldlog.bench.engine;

import dev.foldlog.internal.log.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
        return (key, value) -> rewrite(key, mapper.readTree(value));
    }

    private void rewrite(String key, JsonNode value) throws IOException {
        Path lock = directory.resolve("lock");
        while (!lock.toFile().createNewFile()) {
            LockSupport.parkNanos(100_000);
        }
        try {
            Path draft = directory.resolve("draft");
            mapper.writerWithDefaultPrettyPrinter().writeValue(draft, read().set(key, value));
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
