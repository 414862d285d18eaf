package dev.foldlog.bench.engine;

import java.nio.file.Path;

/** The engines, by the names that the report gives them. */
public enum Kind {
    FOLDLOG("foldlog"),
    SQLITE("SQLite"),
    ROCKSDB("RocksDB"),
    ROCKSDB_FOR_READS("RocksDB"),
    CHRONICLE("Chronicle"),
    REWRITE("lock and rewrite"),
    BARE_FILE("write and fdatasync");

    private final String label;

    Kind(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    public Engine open(Path directory, boolean durable) throws Exception {
        return switch (this) {
            case FOLDLOG -> new FoldlogEngine(directory, durable);
            case SQLITE -> new SqliteEngine(directory, durable);
            case ROCKSDB, ROCKSDB_FOR_READS -> new RocksEngine(directory, durable, this == ROCKSDB_FOR_READS);
            case CHRONICLE -> new ChronicleEngine(directory);
            case REWRITE -> new RewriteEngine(directory);
            case BARE_FILE -> new BareFileEngine(directory);
        };
    }
}
