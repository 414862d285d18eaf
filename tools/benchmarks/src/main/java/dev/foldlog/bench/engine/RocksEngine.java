package dev.foldlog.bench.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import org.rocksdb.CompressionType;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * RocksDB with a synced log and write batches. For reads it has a Bloom filter and a 512 MB block cache, and compresses
 * nothing. For writes it has four write buffers, compacts late, has a background job for each core, and uses LZ4.
 */
final class RocksEngine implements Engine {
    static {
        RocksDB.loadLibrary();
    }

    private final Options options = new Options().setCreateIfMissing(true);
    private final WriteOptions writing;
    private final RocksDB database;

    RocksEngine(Path directory, boolean durable, boolean forReads) throws RocksDBException {
        if (forReads) {
            options.optimizeForPointLookup(512).setCompressionType(CompressionType.NO_COMPRESSION);
        } else {
            options.setIncreaseParallelism(Runtime.getRuntime().availableProcessors())
                    .setWriteBufferSize(64 << 20)
                    .setMaxWriteBufferNumber(4)
                    .setLevelZeroFileNumCompactionTrigger(8)
                    .setCompressionType(CompressionType.LZ4_COMPRESSION);
        }
        writing = new WriteOptions().setSync(durable);
        database = RocksDB.open(options, directory.toString());
    }

    @Override
    public Session session() {
        WriteBatch batch = new WriteBatch();
        return new Session() {
            private int batched;

            @Override
            public void put(String key, byte[] value) throws RocksDBException {
                database.put(writing, key.getBytes(UTF_8), value);
            }

            @Override
            public void stream(String key, byte[] value) throws RocksDBException {
                batch.put(key.getBytes(UTF_8), value);
                if (++batched == BATCH) {
                    flush();
                }
            }

            @Override
            public void flush() throws RocksDBException {
                database.write(writing, batch);
                batch.clear();
                batched = 0;
            }

            @Override
            public byte[] get(String key) throws RocksDBException {
                return database.get(key.getBytes(UTF_8));
            }
        };
    }

    @Override
    public long count() {
        long count = 0;
        try (RocksIterator records = database.newIterator()) {
            for (records.seekToFirst(); records.isValid(); records.next()) {
                count++;
            }
        }
        return count;
    }

    @Override
    public void close() {
        database.close();
        writing.close();
        options.close();
    }
}
