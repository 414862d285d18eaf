package dev.foldlog.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.WriteOptions;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IdempotencyKeyTest {
    @TempDir
    Path directory;

    @Test
    void aKeyBeyondAsciiIsTheSameIdInEveryInterface() throws Exception {
        try (Site site = new Site(directory.resolve("db.json"), false);
                Socket put = site.raw(
                        "PUT /v1/records/k?token=" + site.token + " HTTP/1.1\r\nHost: " + site.url.getAuthority()
                                + "\r\nConnection: close\r\nIdempotency-Key: zoë\r\nContent-Length: 5\r\n\r\n1")) {
            assertThat(new String(put.getInputStream().readAllBytes(), UTF_8)).startsWith("HTTP/1.1 201");
            assertThat(site.other
                            .collection("", Integer.class)
                            .with(WriteOptions.none().requestId("zoë"))
                            .put("k", 1))
                    .isEqualTo(2);
        }
    }

    @Test
    void aKeyRepeatsItsOwnRequestAndIsRefusedForAnother() throws Exception {
        try (Site site = new Site(directory.resolve("db.json"), false)) {
            String first = site.send(
                            "PUT", "/v1/records/k", "{\"a\": 1}", "Idempotency-Key", "pay-1", "If-None-Match", "*")
                    .body();
            assertThat(site.send("PUT", "/v1/records/k", "{\"a\":1}", "Idempotency-Key", "pay-1")
                            .body())
                    .isEqualTo(first);
            assertThat(site.send(
                                    "POST",
                                    "/v1/requests",
                                    "{\"op\":\"put\",\"id\":\"pay-1\",\"key\":\"k\",\"value\":{\"a\":1}}")
                            .body())
                    .startsWith("{\"ok\":true,\"seq\":2}");
            HttpResponse<String> other = site.send("PUT", "/v1/records/k", "{\"a\":2}", "Idempotency-Key", "pay-1");
            assertThat(other.statusCode()).isEqualTo(400);
            assertThat(other.body()).contains("pay-1");
        }
    }
}
