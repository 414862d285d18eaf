package dev.foldlog.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.javalin.http.Context;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Refuses requests that lack the token, and requests that another web site has made a browser send. */
final class Gate {
    private static final Pattern OWN_HOST = Pattern.compile("(?i)(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d{1,5})?");
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; form-action 'none'; base-uri 'none'; frame-ancestors 'none'";

    final String token;

    Gate() {
        byte[] random = new byte[24];
        new SecureRandom().nextBytes(random);
        token = HexFormat.of().formatHex(random);
    }

    void check(Context request) {
        request.header("Content-Security-Policy", POLICY)
                .header("X-Content-Type-Options", "nosniff")
                .header("Referrer-Policy", "no-referrer")
                .header("Cache-Control", "no-store");
        // Any port is accepted, since a tunnel may change it. Any other host name is refused, even if it resolves to
        // loopback, because that is how DNS rebinding works.
        String host = requireNonNullElse(request.header("Host"), "");
        String origin = request.header("Origin");
        if (!OWN_HOST.matcher(host).matches() || (origin != null && !origin.equalsIgnoreCase("http://" + host))) {
            throw new Refusal(403, "forbidden", "this server takes requests only under its own host and origin");
        }
        String authorization = requireNonNullElse(request.header("Authorization"), "");
        String given = authorization.regionMatches(true, 0, "Bearer ", 0, 7)
                ? authorization.substring(7)
                : Query.of(request).text("token", "");
        if (!MessageDigest.isEqual(given.getBytes(UTF_8), token.getBytes(UTF_8))) {
            request.header("WWW-Authenticate", "Bearer");
            throw new Refusal(
                    401, "unauthorized", "pass the token from the server's URL, as ?token= or as a bearer token");
        }
    }
}
