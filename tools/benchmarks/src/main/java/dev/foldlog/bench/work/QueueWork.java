package dev.foldlog.bench.work;

import dev.foldlog.Claimed;
import dev.foldlog.Store;
import dev.foldlog.WorkQueue;
import dev.foldlog.bench.engine.FoldlogEngine;
import dev.foldlog.bench.engine.Mails;
import dev.foldlog.bench.engine.SqliteEngine;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;

/** Four threads, each of which enqueues, claims and acks, with each step durable. */
public final class QueueWork {
    private static final int THREADS = 4;

    /** Takes one batch through all three steps. */
    private interface Cycle {
        void run(List<byte[]> values) throws Exception;
    }

    private QueueWork() {}

    public static List<Row> rows() {
        return List.of(
                Row.of("queue", "Enqueue, claim and ack, one at a time", "items", foldlog(1, 1000))
                        .against("SQLite", 2, sqlite(1)),
                Row.of("queue", "Enqueue, claim and ack, in batches of 100", "items", foldlog(100, 1000))
                        .against("SQLite", 3, sqlite(100)),
                Row.of("backlog", "The same one at a time, backlog of 1,000,000", "items", foldlog(1, 1_000_000))
                        .against("backlog of 1,000", 0.8, foldlog(1, 1000)));
    }

    private static Row.Trial foldlog(int batch, int backlog) {
        return (directory, length) -> {
            Mails mails = new Mails();
            try (Store store = Store.open(FoldlogEngine.file(directory))) {
                WorkQueue<byte[]> queue = store.queue("jobs", byte[].class);
                for (int i = 0; i < backlog; i += 1000) {
                    queue.enqueueAll(values(mails, i, 1000));
                }
                store.compact();
                Row.Sample sample = time(batch, length, () -> values -> {
                    queue.enqueueAll(values);
                    List<String> receipts = queue.claim(batch, Duration.ofSeconds(30), Duration.ZERO).stream()
                            .map(Claimed::receipt)
                            .toList();
                    Row.check(receipts.size(), batch);
                    queue.ackAll(receipts);
                });
                Row.check(queue.status().ready(), backlog);
                return sample;
            }
        };
    }

    private static Row.Trial sqlite(int batch) {
        return (directory, length) -> {
            List<Connection> connections = new CopyOnWriteArrayList<>(List.of(SqliteEngine.connect(directory, true)));
            try {
                SqliteEngine.execute(
                        connections.get(0),
                        "CREATE TABLE jobs (id INTEGER PRIMARY KEY, value BLOB NOT NULL, due INTEGER NOT NULL, attempts INTEGER NOT NULL)");
                SqliteEngine.execute(connections.get(0), "CREATE INDEX ready ON jobs (due)");
                new SqliteQueue(connections.get(0)).enqueue(values(new Mails(), 0, 1000));
                Row.Sample sample = time(batch, length, () -> {
                    Connection connection = SqliteEngine.connect(directory, true);
                    connections.add(connection);
                    return new SqliteQueue(connection);
                });
                Row.check(
                        SqliteEngine.number(connections.get(0), "SELECT count(*) FROM jobs WHERE attempts = 0"), 1000);
                return sample;
            } finally {
                for (Connection connection : connections) {
                    connection.close();
                }
            }
        };
    }

    private static final class SqliteQueue implements Cycle {
        private final PreparedStatement begin;
        private final PreparedStatement commit;
        private final PreparedStatement insert;
        private final PreparedStatement claim;
        private final PreparedStatement delete;

        SqliteQueue(Connection connection) throws SQLException {
            begin = connection.prepareStatement("BEGIN IMMEDIATE");
            commit = connection.prepareStatement("COMMIT");
            insert = connection.prepareStatement("INSERT INTO jobs (value, due, attempts) VALUES (?, 0, 0)");
            claim = connection.prepareStatement(
                    "UPDATE jobs SET due = ?1 + 30000, attempts = attempts + 1 WHERE id IN (SELECT id FROM jobs WHERE due <= ?1 ORDER BY due LIMIT ?2) RETURNING id, attempts, value");
            delete = connection.prepareStatement("DELETE FROM jobs WHERE id = ? AND attempts = ?");
        }

        void enqueue(List<byte[]> values) throws SQLException {
            for (byte[] value : values) {
                insert.setBytes(1, value);
                insert.addBatch();
            }
            inTransaction(insert);
        }

        @Override
        public void run(List<byte[]> values) throws SQLException {
            enqueue(values);
            claim.setLong(1, System.currentTimeMillis());
            claim.setInt(2, values.size());
            try (ResultSet rows = claim.executeQuery()) {
                while (rows.next()) {
                    Row.check(rows.getBytes(3).length, Mails.USUAL_BYTES);
                    delete.setLong(1, rows.getLong(1));
                    delete.setLong(2, rows.getLong(2));
                    delete.addBatch();
                }
            }
            inTransaction(delete);
        }

        private void inTransaction(PreparedStatement batch) throws SQLException {
            begin.execute();
            batch.executeBatch();
            commit.execute();
        }
    }

    private static Row.Sample time(int batch, Duration length, Callable<Cycle> worker) throws Exception {
        Mails mails = new Mails();
        long start = System.nanoTime();
        return Row.Sample.since(start, Parallel.sum(THREADS, thread -> {
            Cycle cycle = worker.call();
            long count = 0;
            for (; System.nanoTime() - start < length.toNanos(); count += batch) {
                cycle.run(values(mails, count, batch));
            }
            return count;
        }));
    }

    private static List<byte[]> values(Mails mails, long first, int count) {
        return LongStream.range(first, first + count).mapToObj(mails::get).toList();
    }
}
