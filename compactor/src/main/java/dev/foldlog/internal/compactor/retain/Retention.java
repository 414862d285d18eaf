package dev.foldlog.internal.compactor.retain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.Guard;
import dev.foldlog.internal.log.lock.Holds;
import dev.foldlog.internal.log.maintenance.TailReplacement;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.projector.document.Document;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.state.Projector;
import dev.foldlog.internal.writer.commit.Appender;
import dev.foldlog.internal.writer.operation.Delete;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.operation.Target;
import dev.foldlog.internal.writer.request.Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Runs a prune or an erasure. Both make the file current first, hold the archive and checkpoint guards, and delete
 * every checkpoint, since those hold the old history. Afterwards every handle folds the log again.
 */
public final class Retention {
    /** Makes the file current, and returns the seq that it shows. */
    public interface Publishing {
        long now();
    }

    private interface HistoryRewrite<T> {
        T run() throws IOException;
    }

    private final LogReader log;
    private final Projector projector;
    private final Appender writer;
    private final Publishing publish;

    public Retention(LogReader log, Projector projector, Appender writer, Publishing publish) {
        this.log = log;
        this.projector = projector;
        this.writer = writer;
        this.publish = publish;
    }

    /** Drops the transactions up to {@code baseSeq}, and keeps the state that they led to. */
    public void prune(long baseSeq, Origin origin) {
        publish.now();
        rewrite("prune", () -> {
            Pruner.run(log, writer, baseSeq, origin);
            return true;
        });
    }

    /** Deletes a record, and removes it from all history. */
    public Erasure.Removed erase(Pointer collection, String key, Origin origin) {
        publish.now();
        Document document = new Document(projector.current());
        String pointer = requireNonNullElse(document.find(collection), collection.text());
        String storedKey = document.view().layout().shape(pointer) == null ? key : document.storedKey(pointer, key);
        writer.write(new Request(
                List.of(new Delete(new Target(collection, key, Target.ANY, true), true)), origin, null));
        // The file now shows a seq after the delete. The erasure does not change the state at such a seq, so the file
        // still verifies if a crash interrupts the erasure.
        long lastSeq = publish.now();

        Erasure.Removed report = rewrite(
                "erase from", () -> new Erasure(log, document, pointer, storedKey).run(writer, lastSeq, origin));
        publish.now();
        return report;
    }

    /**
     * Logs an event about the history, durably. The file's envelope is logged again with it, because the last change of
     * the layout may be among the events that are erased.
     */
    static void log(Appender writer, Origin origin, Event event) {
        Operation logging = (document, nowMillis) -> {
            document.add(event);
            Layout layout = document.view().layout();
            document.add(Layout.setEnvelope(event.cause(), layout.envelope()));
            return new Result.Done();
        };
        writer.write(new Request(List.of(logging), origin, null));
        writer.sync();
    }

    private <T> T rewrite(String verb, HistoryRewrite<T> work) {
        StoreDirectory directory = log.directory();
        try (Holds holds = Holds.await(directory, log.options().timeout(), Guard.Part.ARCHIVE, Guard.Part.CHECKPOINT)) {
            if (Files.exists(directory.checkpoints())) {
                for (Path checkpoint : Disk.list(directory.checkpoints())) {
                    Files.delete(checkpoint);
                }
                log.options().disk().syncDirectory(directory.checkpoints());
            }
            try {
                return work.run();
            } finally {
                TailReplacement.refold(directory, log.options());
            }
        } catch (IOException e) {
            throw new StoreIoException(verb + " " + directory.path(), e);
        } catch (UncheckedIOException e) {
            throw new StoreIoException(verb + " " + directory.path(), requireNonNull(e.getCause()));
        }
    }
}
