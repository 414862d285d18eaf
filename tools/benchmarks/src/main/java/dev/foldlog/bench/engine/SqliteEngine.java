package dev.foldlog.bench.engine;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;

/** SQLite in WAL mode with {@code synchronous=FULL}, prepared statements, a memory map and a 256 MB cache. */
public final class SqliteEngine implements Engine {
    private final Path directory;
    private final boolean durable;
    private final List<Connection> connections = new CopyOnWriteArrayList<>();

    SqliteEngine(Path directory, boolean durable) throws SQLException {
        this.directory = directory;
        this.durable = durable;
        execute(
                track(),
                "CREATE TABLE IF NOT EXISTS records (key TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID");
    }

    public static Connection connect(Path directory, boolean durable) throws SQLException {
        Properties driver = new Properties();
        // Otherwise the driver runs a query after each insert.
        driver.setProperty("jdbc.get_generated_keys", "false");
        Connection connection = DriverManager.getConnection("jdbc:sqlite:" + directory.resolve("store.db"), driver);
        for (String pragma : List.of(
                "busy_timeout=60000",
                "journal_mode=WAL",
                "synchronous=" + (durable ? "FULL" : "OFF"),
                "cache_size=-262144",
                "mmap_size=4000000000")) {
            execute(connection, "PRAGMA " + pragma);
        }
        return connection;
    }

    public static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    public static long number(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            return row.getLong(1);
        }
    }

    @Override
    public Session session() throws SQLException {
        Connection connection = track();
        PreparedStatement upsert = connection.prepareStatement(
                "INSERT INTO records VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value");
        PreparedStatement select = connection.prepareStatement("SELECT value FROM records WHERE key = ?");
        PreparedStatement begin = connection.prepareStatement("BEGIN IMMEDIATE");
        PreparedStatement commit = connection.prepareStatement("COMMIT");
        return new Session() {
            private int batched;

            @Override
            public void put(String key, byte[] value) throws SQLException {
                bind(key, value);
                upsert.executeUpdate();
            }

            @Override
            public void stream(String key, byte[] value) throws SQLException {
                bind(key, value);
                upsert.addBatch();
                if (++batched == BATCH) {
                    flush();
                }
            }

            @Override
            public void flush() throws SQLException {
                begin.execute();
                upsert.executeBatch();
                commit.execute();
                batched = 0;
            }

            @Override
            public byte[] get(String key) throws SQLException {
                select.setString(1, key);
                try (ResultSet row = select.executeQuery()) {
                    return row.next() ? row.getBytes(1) : Mails.number(0);
                }
            }

            @Override
            public void bump(String key) throws SQLException {
                begin.execute();
                put(key, Mails.number(Mails.number(get(key)) + 1));
                commit.execute();
            }

            private void bind(String key, byte[] value) throws SQLException {
                upsert.setString(1, key);
                upsert.setBytes(2, value);
            }
        };
    }

    @Override
    public long count() throws SQLException {
        return number(connections.get(0), "SELECT count(*) FROM records");
    }

    private Connection track() throws SQLException {
        Connection connection = connect(directory, durable);
        connections.add(connection);
        return connection;
    }

    @Override
    public void close() throws SQLException {
        for (Connection connection : connections) {
            connection.close();
        }
    }
}
