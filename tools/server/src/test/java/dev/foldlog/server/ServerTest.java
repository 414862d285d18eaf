package dev.foldlog.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ServerTest {
    private static final String PUT = "{\"op\":\"put\",\"key\":\"k\",\"value\":1.10}";

    @TempDir
    Path directory;

    private Site site;

    @BeforeEach
    void serve() {
        site = new Site(directory.resolve("db.json"), false);
    }

    @AfterEach
    void stop() {
        site.close();
    }

    @Test
    void theProtocolIsThatOfPipe() throws Exception {
        assertThat(site.send("POST", "/v1/requests", PUT + "\r\n\n{\"op\":\"get\",\"key\":\"k\"}\nbad")
                        .body())
                .startsWith(
                        "{\"ok\":true,\"seq\":2}\n{\"ok\":true,\"value\":1.10,\"version\":2}\n{\"ok\":false,\"error\":\"invalid\",\"message\":\"line 4");
        assertThat(site.send("POST", "/v1/requests", "{\n  \"op\": \"delete\",\n  \"key\": \"k\"\n}")
                        .body())
                .isEqualTo("{\"ok\":true,\"seq\":3}\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "a/b/../c/", "100% é+;?", "%2F"})
    void aRecordIsAResourceWithAnEtag(String key) throws Exception {
        String path = "/v1/records/" + URLEncoder.encode(key, UTF_8).replace("+", "%20") + "?collection=items";
        assertThat(site.send("PUT", path, "{}", "If-Match", "*").statusCode()).isEqualTo(412);
        String tag = site.send("PUT", path, "{\"a\":1}", "If-None-Match", "*")
                .headers()
                .firstValue("ETag")
                .orElseThrow();
        assertThat(site.other.collection("items", byte[].class).contains(key)).isTrue();
        assertThat(site.send("GET", path, "", "If-None-Match", tag).statusCode())
                .isEqualTo(304);
        assertThat(site.send("PATCH", path, "{\"b\":2}", "If-Match", tag).statusCode())
                .isEqualTo(200);
        assertThat(site.send("DELETE", path, "", "If-Match", tag).statusCode()).isEqualTo(412);
        assertThat(site.send("GET", path, "").body()).isEqualTo("{\"a\":1,\"b\":2}");
        assertThat(site.send("GET", "/v1/records?collection=items&where=b=2", "")
                        .body())
                .contains("\"version\":3");
        site.send("DELETE", path, "");
        assertThat(site.send("GET", path, "").statusCode()).isEqualTo(404);
    }

    @Test
    void withoutTheTokenOrFromElsewhereNothingIsReadOrWritten() throws Exception {
        for (String path :
                List.of("/", "/page.js", "/metrics", "/v1/records", "/v1/events", "/v1/requests", "/nothing")) {
            String method = path.endsWith("requests") ? "POST" : "GET";
            assertThat(site.send(method, path, PUT, "Authorization", "Bearer wrong")
                            .statusCode())
                    .as(path)
                    .isEqualTo(401);
            assertThat(site.send(method, path, PUT, "Origin", "http://other.example")
                            .statusCode())
                    .as(path)
                    .isEqualTo(403);
        }
        assertThat(statusLine("GET /v1/records HTTP/1.1\r\nHost: localhost")).contains("401");
        assertThat(statusLine("GET /v1/records?token=" + site.token + " HTTP/1.1\r\nHost: other.example"))
                .contains("403");
        assertThat(statusLine("POST /v1/requests?token=" + site.token
                        + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999"))
                .contains("413");
        assertThat(site.other.snapshot().seq()).isEqualTo(1);
    }

    @Test
    void aReadOnlyServerWritesNothing() throws Exception {
        try (Site readOnly = new Site(directory.resolve("db.json"), true)) {
            assertThat(readOnly.send("POST", "/v1/requests", PUT).body()).contains("read-only");
            assertThat(readOnly.send("PUT", "/v1/records/k", "1").statusCode()).isEqualTo(403);
            assertThat(readOnly.send("GET", "/metrics", "").body()).contains("foldlog_transactions_total 1\n");
        }
    }

    @Test
    void eventsResumeAfterTheLastWholeTransaction() throws Exception {
        site.other.collection("", Integer.class).put("seen", 1);
        try (Stream<String> events = site.events("/v1/events", "Last-Event-ID", "2")) {
            site.other.transact(transaction -> List.of("a", "b")
                    .forEach(key -> transaction.collection("", Integer.class).put(key, 1)));
            assertThat(events.filter(line -> line.length() > 1)
                            .limit(4)
                            .map(line -> line.replaceAll(".*\"key\":(\"\\w\").*", "$1")))
                    .containsExactly("id: 2", "\"a\"", "id: 3", "\"b\"");
        }
    }

    @Test
    void aStalledStreamNeitherHoldsUpWritersNorGrowsTheHeap() throws Exception {
        byte[] value = ("\"" + "x".repeat(100_000) + "\"").getBytes(UTF_8);
        try (Socket stalled = site.raw("GET /v1/events?token=" + site.token + " HTTP/1.1\r\nHost: localhost")) {
            assertThat(stalled.getInputStream().read()).isEqualTo('H');
            long before = usedHeap();
            IntStream.range(0, 2000)
                    .forEach(i -> site.other.collection("", byte[].class).put("k", value));
            site.other.compact();
            assertThat(site.send("POST", "/v1/requests", PUT).body()).contains("2002");
            assertThat(site.send("GET", "/metrics", "").body()).contains("foldlog_event_streams 1\n");
            assertThat(usedHeap() - before).as("after 200 MB of changes").isLessThan(80_000_000);
        }
    }

    @Test
    void whatIsNotUnderstoodIsRefusedAndWritesNothing() throws Exception {
        assertThat(site.send("PUT", "/v1/records/k?colection=posts", "1").body())
                .contains("no parameter \\\"colection");
        assertThat(site.send("POST", "/v1/requests?actor=bob", PUT).statusCode())
                .isEqualTo(400);
        assertThat(site.send("POST", "/v1/requests", PUT, "Idempotency-Key", "a")
                        .statusCode())
                .isEqualTo(400);
        assertThat(site.send("GET", "/metrics?at=1", "").statusCode()).isEqualTo(400);
        assertThat(site.send("GET", "/v1/requests", "").statusCode()).isEqualTo(405);
        assertThat(site.send("GET", "/nothing", "").body()).startsWith("{\"ok\":false,\"error\":\"not_found\"");
        assertThat(site.send("GET", "/v1/events", "", "Last-Event-ID", "2").statusCode())
                .isEqualTo(404);
        assertThat(site.other.snapshot().seq()).isEqualTo(1);
    }

    @Test
    void headAnswersAsGetDoesAndOnlyForceDeletesACollection() throws Exception {
        site.send("POST", "/v1/requests?collection=items", PUT);
        assertThat(site.send("HEAD", "/v1/records/k?collection=items", "")
                        .headers()
                        .firstValue("ETag"))
                .hasValue("\"2\"");
        assertThat(site.send("DELETE", "/v1/records/items", "").statusCode()).isEqualTo(400);
        assertThat(site.send("DELETE", "/v1/records/items?force=true", "").statusCode())
                .isEqualTo(200);
        assertThat(site.send("HEAD", "/v1/records/k?collection=items", "").statusCode())
                .isEqualTo(404);
    }

    @Test
    void everyPathOfTheOpenApiFileIsServed() throws Exception {
        JsonNode paths = new JsonMapper()
                .readTree(site.send("GET", "/openapi.json", "").body())
                .get("paths");
        assertThat(paths).hasSize(8);
        for (String path : paths.propertyNames()) {
            for (String method : paths.get(path).propertyNames().stream()
                    .filter(name -> !name.equals("parameters"))
                    .toList()) {
                assertThat(site.send(
                                        method.toUpperCase(Locale.ROOT),
                                        path.replace("{key}", "k") + (path.endsWith("events") ? "?from=x" : ""),
                                        "{}")
                                .body())
                        .as(method + path)
                        .doesNotContain("lists what is served");
            }
        }
    }

    private String statusLine(String head) throws IOException {
        try (Socket socket = site.raw(head)) {
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
        }
    }

    private static long usedHeap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
