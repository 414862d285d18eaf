package dev.foldlog.server;

import dev.foldlog.error.FoldlogException;
import dev.foldlog.internal.format.json.Json;
import io.javalin.http.HttpResponseException;

/** An answer that is HTTP's own, rather than the store's. */
final class Refusal extends RuntimeException {
    final int status;
    final String code;

    Refusal(int status, String code, String message) {
        super(message, null, false, false);
        this.status = status;
        this.code = code;
    }

    static Refusal of(FoldlogException problem) {
        int status = switch (problem.code()) {
            case "invalid" -> 400;
            case "not_found" -> 404;
            case "conflict" -> 409;
            case "locked" -> 503;
            default -> 500;
        };
        return new Refusal(status, problem.code(), problem.getMessage());
    }

    static Refusal of(HttpResponseException problem) {
        return new Refusal(
                problem.getStatus(),
                problem.getStatus() == 404 ? "not_found" : "invalid",
                problem.getMessage() + "; /openapi.json lists what is served");
    }

    byte[] body() {
        return Json.object()
                .with("ok", false)
                .with("error", code)
                .with("message", String.valueOf(getMessage()))
                .toBytes();
    }
}
