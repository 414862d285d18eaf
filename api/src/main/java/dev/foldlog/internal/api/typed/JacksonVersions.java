package dev.foldlog.internal.api.typed;

import dev.foldlog.error.InvalidInputException;
import java.util.stream.Stream;

/**
 * Turns a linkage error from Jackson 3 into advice. Jackson 3 shares jackson-annotations with Jackson 2, so a platform
 * that manages Jackson 2's version, as Spring Boot 3 does, leaves Jackson 3 with annotations that are too old. Jackson
 * notices only when it first needs one of the newer ones, which may be as late as the first write.
 */
public final class JacksonVersions {
    /** The version of jackson-annotations that our Jackson 3 depends on. A test checks that this is still so. */
    public static final String ANNOTATIONS = "2.23";

    private JacksonVersions() {}

    /** Returns the explanation of an error that is about Jackson's classes, and rethrows any other error. */
    public static InvalidInputException explainIfTheirs(LinkageError error) {
        String missing = String.valueOf(error.getMessage()).replace('/', '.');
        // After a class has failed to initialize, later errors name only that class.
        if (Stream.of("com.fasterxml.jackson.annotation.", "tools.jackson.", ".typed.JacksonCodec")
                .noneMatch(missing::contains)) {
            throw error;
        }
        return new InvalidInputException(
                "cannot map records with Jackson 3, because it is missing or its jackson-annotations is older than "
                        + ANNOTATIONS + ", as under Spring Boot 3 (" + error + "). Add to the POM's dependencies:"
                        + " <dependency><groupId>com.fasterxml.jackson.core</groupId>"
                        + "<artifactId>jackson-annotations</artifactId><version>" + ANNOTATIONS
                        + "</version></dependency>. On the module path, add \"requires tools.jackson.databind\"."
                        + " Or pass a dev.foldlog.Codec, which needs no Jackson 3",
                error);
    }
}
