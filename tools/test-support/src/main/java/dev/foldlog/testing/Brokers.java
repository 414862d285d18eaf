package dev.foldlog.testing;

import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Real Kafka brokers on loopback, each a process that is also a controller. Kafka must be on the class path. */
public final class Brokers implements AutoCloseable {
    private final List<ChildJvm> processes = new ArrayList<>();
    private final List<Path> configs = new ArrayList<>();
    private final Path directory;
    private final String bootstrap;

    public Brokers(Path directory, int count) throws IOException {
        this(directory, count, List.of());
    }

    private Brokers(Path directory, int count, List<String> moreConfig) throws IOException {
        this.directory = directory;
        int[] ports = freePorts(2 * count);
        bootstrap = IntStream.range(0, count)
                .mapToObj(id -> "127.0.0.1:" + ports[id])
                .collect(Collectors.joining(","));
        String voters = IntStream.range(0, count)
                .mapToObj(id -> id + "@127.0.0.1:" + ports[count + id])
                .collect(Collectors.joining(","));
        for (int id = 0; id < count; id++) {
            List<String> config = new ArrayList<>(
                    config(directory, id, ports[id], ports[count + id], "controller.quorum.voters=" + voters));
            config.addAll(moreConfig);
            configs.add(Files.write(directory.resolve("broker-" + id + ".properties"), config));
            processes.add(start(id));
        }
    }

    /**
     * Starts one broker that asks for a login. The user {@code admin} may do anything, and the user {@code app} only
     * what ACLs allow.
     */
    public static Brokers withLogins(Path directory) throws IOException {
        return new Brokers(
                directory,
                1,
                List.of(
                        "listener.security.protocol.map=CLIENTS:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT",
                        "sasl.enabled.mechanisms=PLAIN",
                        "sasl.mechanism.inter.broker.protocol=PLAIN",
                        "listener.name.clients.plain.sasl.jaas.config=" + loginModule("admin")
                                + " user_admin=\"admin-password\" user_app=\"app-password\";",
                        "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                        // The broker talks to its own controller without a login.
                        "super.users=User:admin;User:ANONYMOUS"));
    }

    /** Returns the client settings of a user of {@link #withLogins}. */
    public static Map<String, String> login(String user) {
        return Map.of(
                "security.protocol", "SASL_PLAINTEXT",
                "sasl.mechanism", "PLAIN",
                "sasl.jaas.config", loginModule(user) + ";");
    }

    private static String loginModule(String user) {
        return "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"" + user + "\" password=\""
                + user + "-password\"";
    }

    /**
     * Lays a directory out like Kafka's download, with scripts that start the same classes as the real scripts do.
     * Returns the address that its broker will have.
     */
    public static String layOutDownload(Path directory) throws IOException {
        int[] ports = freePorts(2);
        Files.write(
                Files.createDirectory(directory.resolve("config")).resolve("server.properties"),
                config(directory, 1, ports[0], ports[1], "controller.quorum.bootstrap.servers=127.0.0.1:" + ports[1]));
        Path scripts = Files.createDirectory(directory.resolve("bin"));
        for (Map.Entry<String, String> script : Map.of(
                        "kafka-storage.sh", "kafka.tools.StorageTool", "kafka-server-start.sh", "kafka.Kafka")
                .entrySet()) {
            String command = "exec '" + String.join("' '", ChildJvm.java()) + "' -cp '"
                    + System.getProperty("java.class.path") + "' " + script.getValue();
            Files.writeString(scripts.resolve(script.getKey()), "#!/bin/sh\n" + command + " \"$@\"\n")
                    .toFile()
                    .setExecutable(true);
        }
        return "127.0.0.1:" + ports[0];
    }

    private static List<String> config(Path directory, int id, int port, int controllerPort, String quorum) {
        return List.of(
                "process.roles=broker,controller",
                "node.id=" + id,
                quorum,
                "listeners=CLIENTS://127.0.0.1:" + port + ",CONTROLLER://127.0.0.1:" + controllerPort,
                "listener.security.protocol.map=CLIENTS:PLAINTEXT,CONTROLLER:PLAINTEXT",
                "inter.broker.listener.name=CLIENTS",
                "controller.listener.names=CONTROLLER",
                "log.dirs=" + directory.resolve("broker-" + id),
                "auto.create.topics.enable=false",
                "log.cleaner.dedupe.buffer.size=2000000",
                "transaction.state.log.num.partitions=1",
                "transaction.state.log.replication.factor=1",
                "transaction.state.log.min.isr=1",
                "broker.session.timeout.ms=4000",
                "broker.heartbeat.interval.ms=500");
    }

    /** Formats a broker's directory unless that was done, and runs it until its input ends. */
    public static void main(String[] arguments) throws ReflectiveOperationException, IOException {
        String[] format = {
            "format", "--ignore-formatted", "--cluster-id", "Zm9sZGxvZy10ZXN0cy0wMA", "--config", arguments[0]
        };
        Class.forName("kafka.tools.StorageTool")
                .getMethod("execute", String[].class, PrintStream.class)
                .invoke(null, format, System.err);
        Thread orphaned = new Thread(() -> {
            try {
                ChildJvm.awaitLine();
            } catch (IOException e) {
                Runtime.getRuntime().halt(1);
            }
        });
        orphaned.setDaemon(true);
        orphaned.start();
        Class.forName("kafka.Kafka").getMethod("main", String[].class).invoke(null, (Object) arguments);
    }

    public String bootstrap() {
        return bootstrap;
    }

    public void kill(int id) {
        processes.get(id).close();
    }

    public void restart(int id) {
        processes.set(id, start(id));
    }

    /** Returns how long the first broker's log of a topic is, for {@link #truncate}. */
    public long logBytes(String topic) throws IOException {
        return Files.size(segment(topic));
    }

    /**
     * Cuts the end off a topic on the first broker, as a power cut does to data that was not synced. The broker must be
     * dead.
     */
    public void truncate(String topic, long logBytes) throws IOException {
        if (processes.get(0).process().isAlive()) {
            throw new IllegalStateException("kill the broker first");
        }
        Path segment = segment(topic);
        try (FileChannel log = FileChannel.open(segment, StandardOpenOption.WRITE)) {
            log.truncate(logBytes);
        }
        // These indexes still describe the end that was cut off, so delete them. The broker rebuilds them from the log.
        try (DirectoryStream<Path> derived =
                Files.newDirectoryStream(segment.resolveSibling("."), "*.{index,timeindex,txnindex,snapshot}")) {
            for (Path file : derived) {
                Files.delete(file);
            }
        }
        Files.deleteIfExists(directory.resolve("broker-0/recovery-point-offset-checkpoint"));
        Files.deleteIfExists(directory.resolve("broker-0/replication-offset-checkpoint"));
    }

    /** Returns a topic's first segment on the first broker. No test writes enough to start a second segment. */
    private Path segment(String topic) {
        return directory.resolve("broker-0/" + topic + "-0/00000000000000000000.log");
    }

    /** Sends every broker a signal, such as {@code STOP}. */
    public void signal(String name) {
        processes.forEach(process -> process.signal(name));
    }

    private ChildJvm start(int id) {
        return ChildJvm.startUnder(List.of(), List.of("-Xmx1g"), Brokers.class, configs.get(id));
    }

    private static int[] freePorts(int count) throws IOException {
        List<ServerSocket> sockets = new ArrayList<>();
        while (sockets.size() < count) {
            sockets.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        }
        int[] ports = sockets.stream().mapToInt(ServerSocket::getLocalPort).toArray();
        for (ServerSocket socket : sockets) {
            socket.close();
        }
        return ports;
    }

    @Override
    public void close() {
        processes.forEach(ChildJvm::close);
    }
}
