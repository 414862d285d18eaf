package dev.foldlog.bench.engine;

import dev.foldlog.Records;
import dev.foldlog.Store;
import dev.foldlog.StoreOptions;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** foldlog with its default options, so the file is kept up to date during the run. */
public final class FoldlogEngine implements Engine {
    private final Store store;
    private final Records<byte[]> records;

    FoldlogEngine(Path directory, boolean durable) {
        store = Store.open(
                file(directory),
                durable ? StoreOptions.defaults() : StoreOptions.defaults().noSync());
        records = store.collection("", byte[].class);
    }

    public static Path file(Path directory) {
        return directory.resolve("store.json");
    }

    @Override
    public Session session() {

        return new FoldlogSession() {
            @Override
            public void stream(String key, byte[] value) {
                last = records.putAsync(key, value);
            }
        };
    }

    /** Returns a session that streams batches of objects, which {@code typed} gives for their JSON. */
    public <T> Session session(Class<T> type, Function<byte[], T> typed) {
        Records<T> batched = store.collection("", type);
        Map<String, T> batch = new LinkedHashMap<>();
        return new FoldlogSession() {
            @Override
            public void stream(String key, byte[] value) {
                batch.put(key, typed.apply(value));
                if (batch.size() == BATCH) {
                    send();
                }
            }

            @Override
            public void flush() {
                send();
                super.flush();
            }

            private void send() {
                last = batched.putAllAsync(batch);
                batch.clear();
            }
        };
    }

    private class FoldlogSession implements Session {
        CompletableFuture<Long> last = CompletableFuture.completedFuture(0L);

        @Override
        public void put(String key, byte[] value) {
            records.put(key, value);
        }

        @Override
        public void flush() {
            last.join();
        }

        @Override
        public byte[] get(String key) {
            return records.get(key).orElseThrow();
        }

        @Override
        public void bump(String key) {
            records.update(key, Mails.number(0), number -> Mails.number(Mails.number(number) + 1));
        }
    }

    @Override
    public void finishUpkeep() {
        store.archive();
    }

    @Override
    public long fileAgeMillis() {
        return System.currentTimeMillis() - store.file().toFile().lastModified();
    }

    @Override
    public long count() {
        return records.size();
    }

    @Override
    public void close() {
        store.close();
    }
}
