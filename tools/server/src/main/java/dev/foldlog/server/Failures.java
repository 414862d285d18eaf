package dev.foldlog.server;

import dev.foldlog.error.FoldlogException;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.MethodNotAllowedResponse;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** Turns every failure into a JSON error response. A failure with status 500 is also reported as a warning. */
final class Failures extends ErrorHandler {
    /** Jetty closes the connection on this status, without ending the response. */
    private static final int ABORT = -1;

    private final Consumer<String> warnings;

    Failures(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    /** Answers what a route threw. */
    void answer(Exception failure, Context request) {
        if (failure instanceof MethodNotAllowedResponse refused) {
            request.header("Allow", String.join(", ", refused.getDetails().values()));
        }
        // The query stays out of the warning, since it may hold the token.
        send(request.res(), explain(failure), request.req().getMethod() + " " + request.path());
    }

    /** Javalin hands an {@link Error} over without its request. */
    void answer(HttpServletResponse response, Error failure) {
        send(response, explain(failure), "a request");
    }

    private void send(HttpServletResponse response, Refusal refusal, String request) {
        warnOf(refusal, request);
        try {
            if (response.isCommitted()) {
                // The status line has been sent already, so breaking the connection is the only way to tell the client
                // that the response is incomplete.
                response.sendError(ABORT);
                return;
            }
            response.resetBuffer();
            response.setStatus(refusal.status);
            response.setContentType("application/json");
            response.getOutputStream().write(refusal.body());
        } catch (IOException expected) {
            // The client has gone.
        }
    }

    @Override
    public boolean errorPageForMethod(String method) {
        return true;
    }

    /** Answers what Jetty itself refused, such as a path that it cannot decode. */
    @Override
    protected void generateResponse(
            Request request,
            Response response,
            int status,
            @Nullable String message,
            @Nullable Throwable cause,
            Callback callback) {
        String code = status == 500 ? "io" : status == 503 ? "busy" : "invalid";
        Refusal refusal = new Refusal(status, code, "cannot take the request: " + message);
        warnOf(refusal, "a request");
        response.getHeaders().put("Content-Type", "application/json");
        response.write(true, ByteBuffer.wrap(refusal.body()), callback);
    }

    private void warnOf(Refusal refusal, String request) {
        if (refusal.status == 500) {
            warnings.accept(request + " failed: " + refusal.getMessage());
        }
    }

    private static Refusal explain(Throwable failure) {
        if (failure instanceof Refusal refusal) {
            return refusal;
        }
        if (failure instanceof FoldlogException problem) {
            return Refusal.of(problem);
        }
        if (failure instanceof HttpResponseException problem) {
            return Refusal.of(problem);
        }
        if (failure instanceof IOException && failure.getCause() instanceof FoldlogException problem) {
            return Refusal.of(problem);
        }
        if (failure instanceof IOException && failure.getCause() instanceof TimeoutException) {
            return new Refusal(408, "invalid", "the connection stalled");
        }
        if (failure instanceof HttpException || failure instanceof EofException) {
            return new Refusal(400, "invalid", "the request is malformed or incomplete: " + failure.getMessage());
        }
        StackTraceElement[] trace = failure.getStackTrace();
        return new Refusal(500, "io", "unexpected " + failure + (trace.length == 0 ? "" : " at " + trace[0]));
    }
}
