package dev.foldlog.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.foldlog.Store;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.protocol.Conversation;
import dev.foldlog.protocol.Descriptions;
import dev.foldlog.protocol.Pipe;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpResponseException;
import io.javalin.util.JavalinException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Serves one store on loopback, as one more writer beside the others. */
public final class Server implements AutoCloseable {
    private static final String HOST = "127.0.0.1";
    private static final int MOST_CONNECTIONS = 256;
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(30);

    private final Served served;
    private final Gate gate = new Gate();
    private final LongAdder requests = new LongAdder();

    private final Javalin javalin;
    private volatile boolean stopping;

    /** Starts serving. With port 0, any free port is used. */
    public Server(Served served, int port) {
        this.served = served;
        served.store().timeline().head(); // A file that has no log is refused now, and not by every request.
        Failures failures = new Failures(served.warnings());
        this.javalin = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.startup.startupWatcherEnabled = false;
            config.router.ignoreTrailingSlashes = false;
            config.http.prefer405over404 = true;
            config.http.compressionStrategy = CompressionStrategy.NONE;
            config.jetty.threadPool = new QueuedThreadPool(MOST_CONNECTIONS + 16);
            config.jetty.addConnector((jetty, http) -> {
                // A path names a key, never a file, so every character may be in one.
                // Only a bare # is refused, since what follows it would be dropped.
                http.setUriCompliance(UriCompliance.UNSAFE.without("KEYS", UriCompliance.Violation.FRAGMENT));
                jetty.setErrorHandler(failures);
                http.setRequestHeaderSize(32 << 10);
                ServerConnector connector = new ServerConnector(jetty, new HttpConnectionFactory(http));
                connector.setHost(HOST);
                connector.setPort(port);
                connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
                connector.setShutdownIdleTimeout(100);
                jetty.addBean(new NetworkConnectionLimit(MOST_CONNECTIONS, connector));
                jetty.setStopTimeout(3000);
                return connector;
            });
            config.router.javaLangErrorHandler(failures::answer);
            config.routes.exception(Exception.class, failures::answer);
            // Javalin has a handler of its own for these, which would come first.
            config.routes.exception(HttpResponseException.class, failures::answer);
            route(config.routes);
        });
        try {
            javalin.start();
        } catch (JavalinException e) {
            throw new StoreIoException("cannot listen on " + HOST + ":" + port + ": "
                    + requireNonNullElse(e.getCause(), e).getMessage() + "; choose another --port");
        }
    }

    public String url() {
        return "http://" + HOST + ":" + javalin.port() + "/?token=" + gate.token;
    }

    private static Handler describing(Function<Context, Json> body) {
        return request -> request.contentType("application/json")
                .result(body.apply(request).toBytes());
    }

    private static Handler replying(Function<Context, Object> body) {
        return request -> request.contentType("application/json").result(JsonBodies.of(body.apply(request)));
    }

    private void route(RoutesConfig routes) {
        Store store = served.store();
        Activity activity = new Activity(store.timeline());
        Bodies bodies = new Bodies();
        RecordRoutes records = new RecordRoutes(served);
        EventRoutes events = new EventRoutes(store, () -> stopping);
        PageRoutes page = new PageRoutes(served);
        routes.before(request -> {
            gate.check(request);
            requests.increment();
            // Every route refuses what cannot be decoded, whether it reads that part or not.
            Query.decode(request.path(), "the path");
            Query.of(request);
        });

        routes.post("/v1/requests", taking(bodies.reading(this::converse), "collection"));
        read(routes, "/v1/records", records::list, "collection", "at", "prefix", "where");
        Handler get = taking(records::get, "collection", "at");
        routes.get("/v1/records/<key>", get);
        routes.head("/v1/records/<key>", get);
        String[] ofWrites = {"collection", "actor", "note", "force"};
        routes.put("/v1/records/<key>", taking(bodies.reading(records::put), ofWrites));
        routes.patch("/v1/records/<key>", taking(bodies.reading(records::patch), ofWrites));
        routes.delete("/v1/records/<key>", taking(records::delete, ofWrites));
        routes.get("/v1/events", taking(events::changes, "from", "collection", "key", "prefix", "actor"));
        read(routes, "/v1/status", describing(this::status));
        read(routes, "/v1/verify", describing(this::verify), "anchor");
        read(routes, "/v1/conflicts", describing(this::conflicts));
        read(routes, "/metrics", request -> {
            String text = Metrics.of(store.status(), requests.sum(), events.open());
            request.contentType("text/plain; version=0.0.4; charset=utf-8").result(text.getBytes(UTF_8));
        });

        routes.get("/v1/page/ticks", events::ticks);
        routes.get("/v1/page/activity", replying(request -> activity.describe()));
        routes.get("/v1/page/state", replying(page::state));
        routes.get("/v1/page/changes", replying(page::changes));
        routes.get("/v1/page/diff", replying(page::diff));
        routes.get("/", resource("index.html", "text/html"));
        routes.get("/page.css", resource("page.css", "text/css"));
        routes.get("/page.js", resource("page.js", "text/javascript"));
        routes.get("/openapi.json", resource("openapi.json", "application/json"));
    }

    private Json status(Context request) {
        Store store = served.store();
        return Descriptions.of(store.status()).with("backup", store.isBackup());
    }

    private Json verify(Context request) {
        String[] anchors = Query.of(request).all("anchor").toArray(String[]::new);
        return Descriptions.of(served.store().verify(anchors));
    }

    private Json conflicts(Context request) {
        return Json.array(served.store().openConflicts(null).stream().limit(200).toList(), Descriptions::of);
    }

    private void converse(Context request, byte[] body) throws IOException {
        if (request.header("Idempotency-Key") != null) {
            throw new InvalidInputException(
                    "Idempotency-Key is for /v1/records; here, give each request its own \"id\"");
        }
        if (!Conditions.of(request).isEmpty()) {
            throw new InvalidInputException(
                    "If-Match and If-None-Match are for /v1/records; here, give a request \"ifVersion\" or \"ifAbsent\"");
        }
        Pipe.serveAll(
                new Conversation(served.store(), served.readOnly(), served.collectionOf(request), () -> stopping),
                body,
                request.contentType("application/x-ndjson").res().getOutputStream());
    }

    /**
     * Adds a GET route for a resource that has no ETag. It adds the HEAD route too, because otherwise Javalin answers
     * every HEAD with 200.
     */
    private static void read(RoutesConfig routes, String path, Handler handler, String... parameters) {
        Handler checked = taking(
                request -> {
                    if (!Conditions.of(request).answerRead(request, version -> false)) {
                        handler.handle(request);
                    }
                },
                parameters);
        routes.get(path, checked);
        routes.head(path, checked);
    }

    /**
     * Wraps a handler so that it refuses any parameter but these and the token, since a misspelt one would send a write
     * elsewhere, or drop its condition.
     */
    private static Handler taking(Handler handler, String... parameters) {
        List<String> known = List.of(parameters);
        return request -> {
            for (String name : Query.of(request).names()) {
                if (!known.contains(name) && !name.equals("token")) {
                    throw new InvalidInputException("there is no parameter " + JsonText.quoted(name)
                            + " here; there is " + (known.isEmpty() ? "none" : String.join(", ", known)));
                }
            }
            handler.handle(request);
        };
    }

    private Handler resource(String name, String type) {
        return request -> {
            try (InputStream in = requireNonNull(Server.class.getResourceAsStream(name))) {
                String text = new String(in.readAllBytes(), UTF_8).replace("{{token}}", gate.token);
                request.contentType(type + "; charset=utf-8").result(text.getBytes(UTF_8));
            }
        };
    }

    /** Stops the server, after giving the requests in progress a few seconds to finish. */
    @Override
    public void close() {
        stopping = true;
        try {
            javalin.stop();
        } catch (JavalinException expected) {
            // A client was still not reading, and has been cut off.
        }
    }
}
