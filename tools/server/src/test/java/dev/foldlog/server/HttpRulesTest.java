package dev.foldlog.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.Store;
import dev.foldlog.internal.projector.document.ContentVersion;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpRulesTest {
    private static final String K = "/v1/records/k";

    @TempDir
    Path directory;

    private Site site;

    @BeforeEach
    void serve() {
        site = new Site(directory.resolve("db.json"), false);
        site.other.collection("", Integer.class).put("k", 1);
    }

    @AfterEach
    void stop() {
        site.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "k?collection=100%off",
                "k?collection=%",
                "k?collection=%E9",
                "k?collection=%C3",
                "k?collection=%-0",
                "k?collection=é",
                "k?collection=%u00e9",
                "k?100%=1",
                "k?collection=&collection=b",
                "k?force=yes",
                "k#?collection=b",
                "k%zz",
                "k%",
                "k%E9",
                "ké",
                "k%C0%AF",
                "k%ED%A0%80",
                "k%u0041",
                "k;%zz"
            })
    void aUrlThatIsNotClearIsRefusedAndWritesNothing(String target) throws Exception {
        String answer = raw("DELETE /v1/records/" + target, "");
        assertThat(answer)
                .startsWith("HTTP/1.1 400")
                .contains("application/json", "{\"ok\":false,\"error\":\"invalid\"");
        assertThat(site.other.snapshot().seq()).isEqualTo(2);
    }

    @Test
    void aUrlIsUtf8WhateverTheBodySays() throws Exception {
        site.send(
                "PUT",
                "/v1/records/a+b;%EF%BF%BD?collection=%C3%A9+x",
                "1",
                "Content-Type",
                "application/json; charset=iso-8859-1");
        assertThat(site.other.collection("é x", Integer.class).get("a+b;\uFFFD"))
                .hasValue(1);
        assertThat(status("GET", "/v1/records?where=a=1&where=b=2", "")).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "If-Match      | \"2\"            | 200 | 200",
                "If-Match      | \"a,b\", , \"2\" | 200 | 200",
                "If-Match      | *                | 200 | 200",
                "If-Match      | W/\"2\"          | 412 | 412",
                "If-Match      | \"02\"           | 412 | 412",
                "If-Match      | \"a,*,b\"        | 412 | 412",
                "If-Match      | 2                | 412 | 412",
                "If-None-Match | W/\"2\"          | 304 | 412",
                "If-None-Match | \"1\", \"2\"     | 304 | 412",
                "If-None-Match | *                | 304 | 412",
                "If-None-Match | \"3\"            | 200 | 200",
                "If-None-Match | 2                | 200 | 400"
            })
    void conditionsHoldAsTheRfcSays(String header, String value, int ofRead, int ofWrite) throws Exception {
        assertThat(status("GET", K, "", header, value)).isEqualTo(ofRead);
        assertThat(status("HEAD", K, "", header, value)).isEqualTo(ofRead);
        assertThat(status("PUT", K, "5", header, value)).isEqualTo(ofWrite);
        assertThat(site.other.collection("", Integer.class).get("k")).hasValue(ofWrite == 200 ? 5 : 1);
    }

    @Test
    void noConditionIsDropped() throws Exception {
        assertThat(raw("DELETE " + K, "If-None-Match: \"1\"\r\nIf-None-Match: \"2\"\r\n"))
                .startsWith("HTTP/1.1 412");
        assertThat(status("GET", K, "", "If-Match", "\"1\"", "If-None-Match", "\"2\""))
                .isEqualTo(412);
        assertThat(status("GET", "/v1/records/none", "", "If-Match", "*")).isEqualTo(404);
        assertThat(status("GET", "/v1/records", "", "If-Match", "\"2\"")).isEqualTo(412);
        assertThat(status("POST", "/v1/requests", "{\"op\":\"delete\",\"key\":\"k\"}", "If-Match", "\"1\""))
                .isEqualTo(400);
        assertThat(site.other.snapshot().seq()).isEqualTo(2);
    }

    @Test
    void aContentVersionIsAnEtagToo() throws Exception {
        String tag = "\"" + ContentVersion.of(new byte[] {'1'}) + "\"";
        assertThat(status("GET", K, "", "If-None-Match", "W/" + tag)).isEqualTo(304);
        assertThat(status("PUT", K, "2", "If-Match", tag)).isEqualTo(200);
        assertThat(status("PUT", K, "3", "If-Match", tag)).isEqualTo(412);
    }

    @Test
    void onlyTheWriteThatCreatesARecordGets201AlsoWhenItIsRepeated() throws Exception {
        for (int attempt = 0; attempt < 2; attempt++) {
            HttpResponse<String> created = site.send("PUT", "/v1/records/new", "1", "Idempotency-Key", "once");
            assertThat(created.statusCode()).isEqualTo(201);
            assertThat(created.headers().firstValue("ETag")).hasValue("\"3\"");
            assertThat(created.body()).isEqualTo("{\"ok\":true,\"seq\":3}");
        }
        assertThat(status("PUT", "/v1/records/new", "2")).isEqualTo(200);
        assertThat(status("PATCH", "/v1/records/patched", "{}")).isEqualTo(201);
    }

    @Test
    void anotherMethodIsToldWhichAreAllowed() throws Exception {
        HttpResponse<String> refused = site.send("POST", K, "1");
        assertThat(refused.statusCode()).isEqualTo(405);
        assertThat(refused.headers().firstValue("Allow").orElseThrow().split(", *"))
                .containsExactlyInAnyOrder("GET", "HEAD", "PUT", "PATCH", "DELETE");
    }

    @Test
    void aPartOfAValueNeverReplacesTheWhole() throws Exception {
        assertThat(status("PUT", K, "12", "Content-Range", "bytes 0-1/4")).isEqualTo(400);
        assertThat(status("PUT", K, "{}", "Content-Type", "application/merge-patch+json"))
                .isEqualTo(415);
        assertThat(site.other.snapshot().seq()).isEqualTo(2);
    }

    @Test
    void theMediaTypeSaysWhichKindOfPatchItIs() throws Exception {
        String form = "application/x-www-form-urlencoded";
        assertThat(status("PUT", K, "{\"a\":1}", "Content-Type", form)).isEqualTo(200);
        assertThat(status("PATCH", K, "{\"b\":2}", "Content-Type", form)).isEqualTo(200);
        String steps = "[{\"op\":\"remove\",\"path\":\"/a\"}]";
        for (String type : List.of(form, "application/xml", "application/strategic-merge-patch+json")) {
            HttpResponse<String> refused = site.send("PATCH", K, steps, "Content-Type", type);
            assertThat(refused.statusCode()).isEqualTo(415);
            assertThat(refused.headers().firstValue("Accept-Patch"))
                    .hasValue("application/merge-patch+json, application/json-patch+json");
        }
        assertThat(status("PATCH", K, steps, "Content-Type", "Application/JSON-Patch+JSON; charset=utf-8"))
                .isEqualTo(200);
        assertThat(site.send("GET", K, "").body()).isEqualTo("{\"b\":2}");
    }

    @Test
    void aStreamThatReconnectsBeforeItsFirstEventSkipsNothing() throws Exception {
        String id;
        try (Stream<String> events = site.events("/v1/events")) {
            id = events.findFirst().orElseThrow();
        }
        assertThat(id).isEqualTo("id: 2");
        site.other.collection("", Integer.class).put("between", 1);
        try (Stream<String> events = site.events("/v1/events", "Last-Event-ID", id.substring(4))) {
            assertThat(events.filter(line -> line.startsWith("data:"))
                            .findFirst()
                            .orElseThrow())
                    .contains("between");
        }
    }

    @Test
    void aFilteredStreamsIdPassesWhatTheFilterLeftOut() throws Exception {
        try (Stream<String> events = site.events("/v1/events?key=rare")) {
            site.other.collection("", Integer.class).put("other", 1);
            assertThat(events.limit(20).filter(line -> line.length() > 1).limit(2))
                    .containsExactly("id: 2", "id: 3");
        }
    }

    @Test
    void anUnexpectedFailureIsAnsweredAndWarnedOfWithoutTheToken() throws Exception {
        List<String> warnings = new CopyOnWriteArrayList<>();
        Store reader = Store.openReadOnly(directory.resolve("db.json"));
        try (Server server = new Server(new Served(reader, true, "", warnings::add), 0)) {
            reader.close();
            warnings.clear();
            HttpResponse<String> failed = HttpClient.newHttpClient()
                    .send(
                            HttpRequest.newBuilder(URI.create(server.url().replace("/?", K + "?")))
                                    .build(),
                            HttpResponse.BodyHandlers.ofString());
            assertThat(failed.statusCode()).isEqualTo(500);
            assertThat(failed.body())
                    .startsWith("{\"ok\":false,\"error\":\"io\"")
                    .contains("the store is closed");
            assertThat(warnings)
                    .singleElement()
                    .asString()
                    .contains("GET " + K, "the store is closed")
                    .doesNotContain("token");
        }
    }

    private int status(String method, String path, String body, String... headers) throws Exception {
        return site.send(method, path, body, headers).statusCode();
    }

    /** Sends Latin-1, so that a letter outside ASCII is a byte that is not UTF-8. */
    private String raw(String line, String headers) throws IOException {
        try (Socket socket = new Socket(site.url.getHost(), site.url.getPort())) {
            socket.getOutputStream()
                    .write((line + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n" + headers
                                    + "Authorization: Bearer " + site.token + "\r\n\r\n")
                            .getBytes(ISO_8859_1));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
