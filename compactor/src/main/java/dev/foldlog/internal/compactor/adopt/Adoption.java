package dev.foldlog.internal.compactor.adopt;

import dev.foldlog.error.NotFoundException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.compactor.merge.EditMark;
import dev.foldlog.internal.compactor.publish.FileStamp;
import dev.foldlog.internal.compactor.publish.FileVersion;
import dev.foldlog.internal.compactor.publish.PublishNotes;
import dev.foldlog.internal.log.LogCreation;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.log.transaction.EncodedTransaction;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.log.transaction.TransactionEncoder;
import dev.foldlog.internal.projector.adopt.AdoptOptions;
import dev.foldlog.internal.projector.document.FileText;
import dev.foldlog.internal.projector.state.Batches;
import dev.foldlog.internal.projector.state.Changes;
import dev.foldlog.internal.projector.state.Sandbox;
import dev.foldlog.internal.projector.state.View;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Starts a store from an existing file, by logging its content as the first transactions. The file itself is not
 * touched, and a copy of it is kept.
 */
public final class Adoption {
    /** The reason in the name of the adopted file's copy in {@code kept/}. */
    public static final String ORIGINAL = "original";

    private final Path file;
    private final AdoptOptions options;
    private final @Nullable FileStamp stamp;
    private final byte @Nullable [] text;

    /**
     * The events of the trial run, kept so that the file is parsed once. Null if there was no trial, or they took too
     * much heap.
     */
    private @Nullable List<Event> tried;

    private long triedWeight;

    private Adoption(Path file, AdoptOptions options) throws IOException {
        this.file = file;
        this.options = options;
        this.stamp = FileStamp.of(file);
        this.text = stamp == null ? null : FileStamp.read(file);
    }

    /** Creates the log, unless another process does so first. Returns whether this call created it. */
    public static boolean adopt(StoreDirectory directory, LogOptions logOptions, AdoptOptions options, Origin origin) {
        try {
            Adoption early = new Adoption(directory.file(), options);
            early.tryOut();
            return LogCreation.create(directory, logOptions, log -> {
                Adoption adoption =
                        FileStamp.unchanged(early.stamp, early.file) ? early : new Adoption(early.file, options);
                adoption.seed(directory, logOptions, origin, log);
            });
        } catch (IOException e) {
            throw new StoreIoException("read " + directory.file(), e);
        }
    }

    /** Returns the state that adopting a file would give, and writes nothing. */
    public static View preview(Path file, AdoptOptions options) {
        if (!Files.exists(file)) {
            throw new NotFoundException("there is no store or file at " + file);
        }
        try {
            Sandbox state = new Sandbox(List.of());
            state.add(events(file, options));
            return state.view();
        } catch (IOException e) {
            throw new StoreIoException("read " + file, e);
        }
    }

    /** Returns the events that would adopt a file. */
    public static List<Event> events(Path source, AdoptOptions options) throws IOException {
        List<Event> events = new ArrayList<>();
        new Adoption(source, options).emit(events::add);
        return events;
    }

    /** Parses the file before anything is created on disk, so that a file which is refused leaves nothing behind. */
    private void tryOut() {
        long mostWeight = Runtime.getRuntime().maxMemory() / 8;
        tried = new ArrayList<>();
        FileText.adopt(file, text, options, event -> {
            triedWeight += event.weight() + 100;
            tried = triedWeight > mostWeight ? null : tried;
            if (tried != null) {
                tried.add(event);
            }
        });
    }

    private void emit(Changes out) {
        if (tried != null) {
            tried.forEach(out::add);
        } else {
            FileText.adopt(file, text, options, out);
        }
    }

    private void seed(StoreDirectory directory, LogOptions logOptions, Origin origin, Consumer<EncodedTransaction> log)
            throws IOException {
        Batches batches = new Batches(events -> log.accept(TransactionEncoder.encode(origin, events)));
        long[] done = {0};
        emit(event -> {
            logOptions.progress().reached(done[0] += event.value().length, text == null ? 1 : text.length);
            batches.add(event);
        });
        batches.add(EditMark.endOfAdoption());
        batches.flush();
        Disk disk = logOptions.disk();
        Files.deleteIfExists(directory.published());
        directory.access().createFile(directory.published());
        if (stamp != null && text != null) {
            String name = file.getFileName().toString();
            directory.keep(disk, name, ORIGINAL, logOptions.clock().instant(), new ByteArrayInputStream(text));
            // If adoption may drop comments or duplicates, the file is noted at seq 0, so it is published at once.
            long seq = options.drops() ? 0 : batches.count();
            PublishNotes notes = PublishNotes.read(directory);
            long now = logOptions.clock().millis();
            FileVersion version = new FileVersion(stamp, Digests.sha256().digest(text));
            PublishNotes.Note note = notes.begin(disk, directory.access(), seq, version, now);
            notes.finish(disk, note, now, Duration.ZERO);
        }
    }
}
