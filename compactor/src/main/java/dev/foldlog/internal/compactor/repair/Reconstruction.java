package dev.foldlog.internal.compactor.repair;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.compactor.adopt.Adoption;
import dev.foldlog.internal.compactor.publish.FileStamp;
import dev.foldlog.internal.compactor.publish.PublishNotes;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.format.json.SourceText;
import dev.foldlog.internal.format.style.Format;
import dev.foldlog.internal.format.style.Spelling;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.maintenance.Salvage;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.TransactionDecoder;
import dev.foldlog.internal.projector.adopt.AdoptOptions;
import dev.foldlog.internal.projector.checkpoint.Checkpoint;
import dev.foldlog.internal.projector.document.FileText;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.state.FoldedState;
import dev.foldlog.internal.projector.state.Sandbox;
import dev.foldlog.internal.writer.edit.DocumentEditor;
import dev.foldlog.internal.writer.edit.DocumentEditor.Reach;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Works out the best state that the remains of a damaged store give. It starts from the checkpoints and replays the
 * intact transactions. If transactions were lost before the seq that the published file shows, the file's content
 * stands in for them.
 */
final class Reconstruction implements Salvage.Visitor {
    private final StoreDirectory directory;
    private final Sandbox state;
    private final TransactionDecoder decoder = new TransactionDecoder();
    private final PublishNotes.@Nullable Note published;
    private final List<String> sources = new ArrayList<>();
    private final long checkpointSeq;
    private long lostUpTo;
    private long coveredUpTo;
    private boolean usedFile;

    Reconstruction(StoreDirectory directory, List<Checkpoint> chain) throws IOException {
        this.directory = directory;
        this.state = new Sandbox(chain);
        this.checkpointSeq = state.view().seq();
        this.coveredUpTo = checkpointSeq;
        this.published = Files.exists(directory.file())
                ? PublishNotes.read(directory).explain(FileStamp.digest(directory.file()))
                : null;
    }

    FoldedState view() {
        return state.view();
    }

    /** Describes each source that stood in for lost transactions, for the repair's report. */
    List<String> sources() {
        return sources;
    }

    /** Returns up to which seq the records are known to be right in spite of the gaps. */
    long coveredUpTo() {
        return coveredUpTo;
    }

    @Override
    public void intact(Frame frame) throws IOException {
        frame.forEachTransaction(decoder, checkpointSeq, transaction -> replay(transaction.events()));
        consultFile(frame.lastSeq());
    }

    @Override
    public void lost(Salvage.Gap gap) throws IOException {
        if (gap.firstSeq() <= checkpointSeq && sources.isEmpty()) {
            sources.add("the checkpoint at seq " + checkpointSeq);
        }
        if (gap.lastSeq() > checkpointSeq) {
            lostUpTo = gap.lastSeq();
            if (state.view().get(Event.LAYOUT, "") == null) {
                adoptAgain();
            }
            consultFile(gap.lastSeq());
        }
    }

    /**
     * Replaces a lost start of the log by adopting the kept original, or else the file. Adoption gives the same keys
     * each time, so the transactions that followed it still apply.
     */
    private void adoptAgain() throws IOException {
        Path source = Disk.list(directory.kept()).stream()
                .filter(kept -> kept.getFileName().toString().contains("." + Adoption.ORIGINAL + "."))
                .reduce((first, last) -> last)
                .orElse(directory.file());
        AdoptOptions options =
                new AdoptOptions(Map.of(), AdoptOptions.Duplicates.LAST, Format.ofName(directory.file()), true);
        try {
            state.add(Adoption.events(source, options));
            if (!source.equals(directory.file())) {
                sources.add(source.toString());
            }
        } catch (InvalidInputException e) {
            state.add(Adoption.events(directory.kept().resolve("nothing"), options));
        }
    }

    private void consultFile(long seq) throws IOException {
        if (published != null && published.showsState() && !usedFile && seq >= published.seq()) {
            usedFile = true;
            if (lostUpTo > 0 && published.seq() > checkpointSeq) {
                DocumentEditor document = new DocumentEditor(state.view());
                byte[] text = FileStamp.read(directory.file());

                Format format = state.view().layout().envelope().format();
                byte[] data = SourceText.isBlank(text)
                        ? Json.object().toBytes()
                        : FileText.data(directory.file().toString(), text, format);
                document.replaceAll(Cause.REPAIR, data);
                state.add(document.events());
                sources.add("the file, which shows seq " + published.seq());
                coveredUpTo = published.seq();
            }
        }
    }

    /**
     * Applies an intact transaction. It may write to a collection whose creation was lost. Then its events are redone
     * as a user's puts and deletes would be, which creates the collection again.
     */
    private void replay(List<Event> events) {
        Set<String> made = events.stream()
                .filter(event -> event.collection().equals(Event.LAYOUT))
                .map(Event::key)
                .collect(Collectors.toSet());
        Layout layout = state.view().layout();
        if (lostUpTo == 0
                || events.stream()
                        .allMatch(event -> event.hidden()
                                || made.contains(event.collection())
                                || layout.shape(event.collection()) != null)) {
            state.add(events);
            return;
        }
        for (Event event : events) {
            DocumentEditor document = new DocumentEditor(state.view());
            try {
                if (event.hidden()) {
                    if (!event.collection().equals(Event.LAYOUT)) {
                        document.add(event);
                    }
                } else if (event.kind() == Event.Kind.DELETE) {
                    document.delete(Cause.REPAIR, Pointer.stored(event.collection()), event.key(), Reach.FORCE);
                } else if (!Spelling.isCollection(event.value())) {
                    byte[] value = requireNonNull(Spelling.compactOf(event.value()));
                    document.put(Cause.REPAIR, Pointer.stored(event.collection()), event.key(), value, Reach.FORCE);
                }
                state.add(document.events());
            } catch (InvalidInputException | NotFoundException expected) {
                // The record's collection cannot be made again, so the event is left out. The history still shows it.
            }
        }
    }
}
