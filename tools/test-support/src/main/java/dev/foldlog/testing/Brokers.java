package dev.foldlog.testing;

import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Real Kafka brokers on loopback, each a process that is also a controller. Kafka must be on the class path. */
public final class Brokers implements AutoCloseable {
    private final List<ChildJvm> processes = new ArrayList<>();
    private final List<Path> configs = new ArrayList<>();
    private final String bootstrap;

    public Brokers(Path directory, int count) throws IOException {
        int[] ports = freePorts(2 * count);
        bootstrap = IntStream.range(0, count)
                .mapToObj(id -> "127.0.0.1:" + ports[id])
                .collect(Collectors.joining(","));
        String voters = IntStream.range(0, count)
                .mapToObj(id -> id + "@127.0.0.1:" + ports[count + id])
                .collect(Collectors.joining(","));
        for (int id = 0; id < count; id++) {
            configs.add(Files.write(
                    directory.resolve("broker-" + id + ".properties"),
                    config(directory, id, ports[id], ports[count + id], "controller.quorum.voters=" + voters)));
            processes.add(start(id));
        }
    }

    /**
     * Lays a directory out like Kafka's download, whose scripts also only start these classes, and returns the address that its
     * broker will have.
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
                "listeners=PLAINTEXT://127.0.0.1:" + port + ",CONTROLLER://127.0.0.1:" + controllerPort,
                "controller.listener.names=CONTROLLER",
                "log.dirs=" + directory.resolve("broker-" + id),
                "auto.create.topics.enable=false",
                "log.cleaner.dedupe.buffer.size=2000000",
                "broker.session.timeout.ms=4000",
                "broker.heartbeat.interval.ms=500");
    }

    /** Formats a broker's directory unless that was done, and runs it until its input ends. */
    public static void main(String[] arguments) throws ReflectiveOperationException, IOException {
        Class.forName("kafka.tools.StorageTool")
                .getMethod("execute", String[].class, PrintStream.class)
                .invoke(
                        null,
                        new String[] {
                            "format",
                            "--ignore-formatted",
                            "--cluster-id",
                            "Zm9sZGxvZy10ZXN0cy0wMA",
                            "--config",
                            arguments[0]
                        },
                        System.err);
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
