package dev.foldlog.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.Store;
import dev.foldlog.StoreOptions;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A served store, with a second handle that stands for other writers. */
final class Site implements AutoCloseable {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final Store other;
    final URI url;
    final String token;
    private final Store store;
    private final Server server;

    Site(Path file, boolean readOnly) {
        other = Store.open(file, StoreOptions.defaults().onWarning(warning -> {}));
        store = Store.open(file, StoreOptions.defaults().onWarning(warning -> {}));
        server = new Server(new Served(store, readOnly, "", warning -> {}), 0);
        url = URI.create(server.url());
        token = url.getQuery().substring("token=".length());
    }

    HttpResponse<String> send(String method, String path, String body, String... headers) throws Exception {
        return CLIENT.send(request(method, path, body, headers), HttpResponse.BodyHandlers.ofString());
    }

    Stream<String> events(String path, String... headers) throws Exception {
        return CLIENT.send(request("GET", path, "", headers), HttpResponse.BodyHandlers.ofLines())
                .body();
    }

    /** Sends text as it is, for what a well-behaved client refuses to. */
    Socket raw(String head) throws IOException {
        Socket socket = new Socket(url.getHost(), url.getPort());
        socket.getOutputStream().write((head + "\r\n\r\n").getBytes(UTF_8));
        return socket;
    }

    private HttpRequest request(String method, String path, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(url.resolve(path))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .header("Authorization", "Bearer " + token);
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        return request.build();
    }

    @Override
    public void close() {
        try (other;
                store) {
            server.close();
        }
    }
}
