package dev.foldlog;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.api.store.Cursors;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.compactor.audit.Anchor;
import dev.foldlog.internal.compactor.audit.Verifier;
import dev.foldlog.internal.compactor.publish.PublishNotes;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.Holder;
import dev.foldlog.internal.log.transaction.Tip;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.layout.Shape;
import dev.foldlog.internal.projector.state.View;
import dev.foldlog.internal.writer.queue.QueueAdmin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Computes a store's status, and verifies it. Nothing here changes the store. */
final class Inspection {
    private Inspection() {}

    static Status status(StoreReader reader) {
        StoreDirectory directory = reader.directory();
        try {
            // The file is read before the log's head. In the other order, a publish between the two reads would make
            // the file seem ahead of the log.
            PublishNotes.Note note = PublishNotes.shownByFile(directory);
            PublishNotes notes = PublishNotes.read(directory);
            boolean exists = Files.exists(directory.file());
            View view = reader.localState();
            long fileSeq = note != null ? note.seq() : notes.publishedSeq();
            boolean lags = fileSeq < view.publishedChange() || (note != null && !note.showsState());
            Optional<String> problem = exists && note == null ? reader.fileProblem() : Optional.empty();
            Status.FileState state = !exists
                    ? Status.FileState.MISSING
                    : note == null
                            ? problem.isPresent() ? Status.FileState.UNREADABLE : Status.FileState.EDITED
                            : lags ? Status.FileState.LAGGING : Status.FileState.CURRENT;
            return new Status(
                    requireNonNullElse(reader.backup(), directory.file()),
                    view.layout().envelope().format().label(),
                    reader.log().baseSeq(),
                    view.seq(),
                    lags ? fileSeq : view.seq(),
                    state,
                    problem,
                    size(directory.file()),
                    size(directory.log()),
                    size(directory.archive()),
                    size(directory.checkpoints()),
                    size(directory.kept()),
                    collections(view),
                    QueueAdmin.pointers(view).stream()
                            .filter(pointer -> view.layout().shape(pointer) != null)
                            .map(pointer -> Queues.status(reader, view, Pointer.stored(pointer)))
                            .toList(),
                    Cursors.reached(reader, view),
                    view.size(Hidden.CONFLICTS.collection()),
                    Holder.statusOf(directory.appendLock()),
                    Holder.statusOf(directory.jobLock()),
                    reader.topic()
                            .map(host -> new Status.Topic(
                                    host.topic(), host.bootstrap(), host.lag(), host.lastContact(), host.problem())));
        } catch (IOException e) {
            throw new StoreIoException("read " + directory.path(), e);
        }
    }

    static Verification verify(StoreReader reader, List<String> anchors) {
        reader.catchUp();
        Verifier.Passed report = Verifier.verify(
                reader.log(), anchors.stream().map(Anchor::parse).toList());
        OptionalLong fileSeq = report.fileSeq() < 0 ? OptionalLong.empty() : OptionalLong.of(report.fileSeq());
        Tip head = report.head();
        return new Verification(head.seq(), head.anchor(), fileSeq, report.tornBytes(), List.copyOf(report.notices()));
    }

    /** Returns the pointers of the collections. In TDL each tag is a collection, but the top level is not one. */
    static Stream<String> pointers(View view) {
        return view.pointers().stream()
                .filter(pointer -> !pointer.isEmpty() || !view.layout().isTdl());
    }

    static List<Status.CollectionInfo> collections(View view) {
        return pointers(view).map(pointer -> describe(view, pointer)).toList();
    }

    private static Status.CollectionInfo describe(View view, String pointer) {
        Shape shape = view.layout().requireShape(pointer);
        Optional<String> keyField = Optional.ofNullable(shape.keyField());
        return new Status.CollectionInfo(
                Pointer.collectionName(pointer), shape.kind().label(), keyField, view.size(pointer));
    }

    /** Returns the bytes in a file or a directory tree. A file that vanishes during the count counts as 0. */
    private static long size(Path path) throws IOException {
        long bytes = Files.isDirectory(path) ? 0 : path.toFile().length();
        for (Path child : Files.isDirectory(path) ? Disk.list(path) : List.<Path>of()) {
            bytes += size(child);
        }
        return bytes;
    }
}
