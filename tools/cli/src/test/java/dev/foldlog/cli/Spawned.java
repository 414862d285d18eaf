package dev.foldlog.cli;

import dev.foldlog.testing.ChildJvm;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;

/** Starts the command line as a process, for the commands that read the environment or run until a signal. */
final class Spawned {
    private Spawned() {}

    static ChildJvm start(Object... arguments) {
        return ChildJvm.start(Main.class, arguments);
    }

    static ChildJvm withEditor(String editor, Object... arguments) {
        return ChildJvm.startUnder(List.of("env", "VISUAL=" + editor), List.of(), Main.class, arguments);
    }

    /** Sends one line of the request protocol to the URL that {@code serve} printed, and returns the reply. */
    static String request(String url, String line) throws IOException, InterruptedException {
        URI page = URI.create(url);
        HttpRequest request = HttpRequest.newBuilder(page.resolve("/v1/requests?" + page.getQuery()))
                .POST(HttpRequest.BodyPublishers.ofString(line))
                .build();
        return HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .build()
                .send(request, HttpResponse.BodyHandlers.ofString())
                .body();
    }
}
