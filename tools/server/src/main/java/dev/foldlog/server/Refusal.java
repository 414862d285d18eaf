package dev.foldlog.server;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.FoldlogException;
import io.javalin.http.HttpResponseException;

/** An error response: its HTTP status, and the code and message for its JSON body. */
final class Refusal extends RuntimeException {
    final int status;
    final String code;

    Refusal(int status, String code, String message) {
        super(message, null, false, false);
        this.status = status;
        this.code = code;
    }

    static Refusal of(FoldlogException problem) {
        // Only If-Match and If-None-Match make a request depend on a record's version.
        boolean failedCondition = problem instanceof ConflictException conflict
                && conflict.actualVersion().isPresent();
        int status = switch (problem.code()) {
            case "invalid" -> 400;
            case "not_found" -> 404;
            case "conflict" -> failedCondition ? 412 : 409;
            case "locked" -> 503;
            default -> 500;
        };
        return new Refusal(status, problem.code(), problem.commandLineMessage());
    }

    static Refusal of(HttpResponseException problem) {
        return new Refusal(
                problem.getStatus(),
                problem.getStatus() == 404 ? "not_found" : "invalid",
                problem.getMessage() + "; /openapi.json lists what is served");
    }

    byte[] body() {
        record Body(boolean ok, String error, String message) {}
        return JsonBodies.of(new Body(false, code, String.valueOf(getMessage())));
    }
}
