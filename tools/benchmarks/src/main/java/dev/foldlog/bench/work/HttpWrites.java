package dev.foldlog.bench.work;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.foldlog.bench.engine.Kind;
import dev.foldlog.bench.engine.Mails;
import dev.foldlog.internal.base.bytes.ByteSink;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * 64 connections to {@code foldlog serve}, each with one durable write at a time. The client runs on the same machine
 * as the server.
 */
public final class HttpWrites {
    private static final int CONNECTIONS = 64;

    private HttpWrites() {}

    public static List<Row> rows() {
        return List.of(Row.of("http", "64 HTTP connections, one durable write at a time", "writes", HttpWrites::serve)
                .against("SQLite, direct", 2, Writes.blocking(Kind.SQLITE, 1, true, Mails.USUAL_BYTES)));
    }

    private static Row.Sample serve(Path directory, Duration length) throws Exception {
        Process server = Interfaces.command("serve", directory).start();
        long written = 0;
        Row.Sample sample;
        try {
            URI url = URI.create(server.inputReader(UTF_8).readLine());
            written += write(url, CONNECTIONS, Duration.ofSeconds(15));
            long start = System.nanoTime();
            long count = write(url, 0, length);
            sample = Row.Sample.since(start, count);
            written += count;
        } finally {
            server.destroy();
            Row.check(server.waitFor(), 0);
        }
        Interfaces.checkCount(directory, written);
        return sample;
    }

    /** Writes through bare sockets, since an HTTP client library would use more processor time than the server does. */
    private static long write(URI url, int firstWriter, Duration length) throws Exception {
        Mails mails = new Mails();
        long end = System.nanoTime() + length.toNanos();
        return Parallel.sum(CONNECTIONS, thread -> {
            try (Socket socket = new Socket(url.getHost(), url.getPort())) {
                BufferedReader replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
                long count = 0;
                for (; System.nanoTime() < end; count++) {
                    byte[] body = new ByteSink(300)
                            .putAscii("{\"op\":\"put\",\"key\":\"" + Mails.key(firstWriter + thread, count)
                                    + "\",\"value\":")
                            .put(mails.get(count))
                            .put('}')
                            .finish();
                    new ByteSink(512)
                            .putAscii("POST /v1/requests?" + url.getQuery()
                                    + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + body.length + "\r\n\r\n")
                            .put(body)
                            .drain(socket.getOutputStream());
                    while (!requireNonNull(replies.readLine()).startsWith("{")) {
                        Thread.onSpinWait();
                    }
                }
                return count;
            }
        });
    }
}
