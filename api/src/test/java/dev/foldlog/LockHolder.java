package dev.foldlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.LogWriter;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.log.transaction.TransactionEncoder;
import dev.foldlog.testing.ChildJvm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** A child that stops inside its turn, with the append lock in hand, until it is sent a line. */
final class LockHolder {
    private LockHolder() {}

    public static void main(String[] arguments) {
        LogOptions options = LogOptions.defaults(System.err::println);
        try (LogWriter log = new LogReader(Stores.directory(Path.of(arguments[0])), options, () -> 0).openWriter()) {
            log.awaitDurable(log.append(frame -> {
                try {
                    ChildJvm.awaitStart();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                frame.add(TransactionEncoder.encode(
                        Origin.here(), List.of(Event.put(Cause.PUT, "", "holder", "true".getBytes(UTF_8)))));
            }));
        }
    }
}
