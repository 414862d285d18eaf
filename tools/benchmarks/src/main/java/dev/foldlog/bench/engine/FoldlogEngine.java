package dev.foldlog.bench.engine;

import dev.foldlog.Records;
import dev.foldlog.Store;
import dev.foldlog.StoreOptions;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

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
        return new Session() {
            private CompletableFuture<Long> last = CompletableFuture.completedFuture(0L);

            @Override
            public void put(String key, byte[] value) {
                records.put(key, value);
            }

            @Override
            public void stream(String key, byte[] value) {
                last = records.putAsync(key, value);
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
        };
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
