package dev.foldlog.internal.compactor.audit;

import dev.foldlog.error.ConflictException;
import dev.foldlog.error.DamagedException;
import dev.foldlog.error.FoldlogException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.base.threads.Threads;
import dev.foldlog.internal.compactor.publish.FileStamp;
import dev.foldlog.internal.compactor.publish.PublishNotes;
import dev.foldlog.internal.format.style.Format;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.transaction.Tip;
import dev.foldlog.internal.projector.checkpoint.Checkpoint;
import dev.foldlog.internal.projector.checkpoint.Checkpoints;
import dev.foldlog.internal.projector.checkpoint.DamagedCheckpointException;
import dev.foldlog.internal.projector.document.FileText;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.projector.hidden.Hidden;
import dev.foldlog.internal.projector.requests.RequestDays;
import dev.foldlog.internal.projector.requests.RequestIds;
import dev.foldlog.internal.projector.state.FoldedState;
import dev.foldlog.internal.projector.state.Replay;
import dev.foldlog.internal.projector.state.Sandbox;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks the chain, then the checkpoints and the canonical file against a replay. It writes nothing. */
public final class Verifier {
    private final LogReader log;
    private final StoreDirectory directory;
    /** What to check against the replay at each seq. */
    private final SortedMap<Long, List<Consumer<FoldedState>>> checks = new TreeMap<>();

    /**
     * What a store that passed is like.
     *
     * @param fileSeq the seq that the canonical file shows, or -1 if there is no file
     * @param tornBytes of an unfinished write at the end of the log
     */
    public record Report(Tip head, long fileSeq, long tornBytes, List<String> notices) {}

    private final List<Anchor> anchors;
    private final long baseSeq;

    private Verifier(LogReader log, List<Anchor> anchors) {
        this.anchors = anchors;
        this.baseSeq = log.baseSeq();
        this.log = log;
        this.directory = log.directory();
    }

    /**
     * Verifies a store.
     *
     * @throws DamagedException if anything disagrees with the log, or the log with itself
     * @throws ConflictException if all is well but for an edit of the file that has not been taken in
     */
    public static Report verify(LogReader log, List<Anchor> anchors) {
        while (true) {
            log.visibleSeq();
            long cuts = log.cuts();
            try {
                return new Verifier(log, anchors).run();
            } catch (IOException | FoldlogException e) {
                // A prune or an erasure meanwhile may have shown this run two different histories.
                if (log.cuts() == cuts) {
                    throw e instanceof IOException refusal
                            ? new StoreIoException("verify " + log.directory().path(), refusal)
                            : (FoldlogException) e;
                }
            }
        }
    }

    private Report run() throws IOException {
        // Writers may be at work, so what rests on the log is looked at before the log's end is fixed.
        planCheckpoints();
        PublishNotes.Note note = null;
        byte[] digest = null;
        try {
            digest = FileStamp.digest(directory.file());
            PublishNotes notes = PublishNotes.read(directory);
            note = notes.explain(digest);
            for (byte[] before = null;
                    note == null && !Arrays.equals(before, digest);
                    note = PublishNotes.read(directory).explain(digest)) {
                before = digest;
                digest = FileStamp.digest(directory.file());
            }
        } catch (NoSuchFileException e) {
            digest = null;
        }
        long tornBytes = log.scan().tornBytes();
        long headSeq = log.visibleSeq();
        long fileSeq = digest == null ? -1 : note != null ? note.seq() : headSeq;
        // A save that was merged with other writes, or partly held back, shows no state until the next publish.
        if (digest != null && fileSeq > 0 && (note == null || note.showsState())) {
            planFile(fileSeq, digest, note);
        }
        CompletableFuture<Boolean> replayed = CompletableFuture.supplyAsync(
                this::replay, task -> Threads.daemon("foldlog-verifier", task).start());
        ChainCheck chain = new ChainCheck(log, anchors);
        Tip head;
        try {
            head = chain.run(baseSeq, headSeq);
        } finally {
            // What the chain finds comes first, since it names the cause.
            replayed.exceptionally(failure -> false).join();
        }
        Threads.await(replayed);
        if (!chain.gaps.isEmpty()) {
            throw new DamagedException("the history has a repaired gap: " + String.join(", ", chain.gaps)
                    + "; all else is intact, up to " + head.anchor());
        }
        return new Report(head, fileSeq, tornBytes, chain.notices);
    }

    private boolean replay() {
        try (Replay replay = Replay.fromLogAlone(log)) {
            checks.tailMap(baseSeq).forEach((seq, due) -> due.forEach(check -> check.accept(replay.advanceTo(seq))));
        }
        return true;
    }

    private void planFile(long seq, byte[] digest, PublishNotes.@Nullable Note note) {
        plan(seq, replayed -> {
            MessageDigest sha256 = Digests.sha256();
            try {
                FileText.write(replayed, new DigestOutputStream(OutputStream.nullOutputStream(), sha256));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            if (!Arrays.equals(sha256.digest(), digest)
                    && !(note != null && note.isEdit() && hasDataOf(replayed, digest))) {
                throw note != null
                        ? new DamagedException(directory.file() + " is not what the log gives at seq " + seq
                                + ", although it was published from there")
                        : new ConflictException("the log is intact, but " + directory.file()
                                + " was edited by another program; run `foldlog compact " + directory.file()
                                + "` to take the edit in");
            }
        });
    }

    /** A save is left as it is until the next write, with any comments that the log does not keep. */
    private boolean hasDataOf(FoldedState state, byte[] digest) {
        try {
            byte[] text = FileStamp.read(directory.file());
            ByteArrayOutputStream expected = new ByteArrayOutputStream();
            FileText.write(state, expected);
            Format format = state.layout().envelope().format();
            // If it has been replaced since, there is nothing left to check.
            return !Arrays.equals(Digests.sha256().digest(text), digest)
                    || Arrays.equals(
                            FileText.data("the file", text, format),
                            FileText.data("the log", expected.toByteArray(), format));
        } catch (IOException e) {
            throw new StoreIoException("read " + directory.file(), e);
        }
    }

    private void planCheckpoints() throws IOException {
        List<Checkpoint> chain = new ArrayList<>();
        for (Path file : Checkpoints.chain(directory, Long.MAX_VALUE, Set.of())) {
            try {
                chain.add(Checkpoints.open(directory, file));
                chain.get(chain.size() - 1).verify();
            } catch (DamagedCheckpointException e) {
                throw new DamagedException(
                        e.getMessage() + "; `foldlog compact " + directory.file() + "` makes it again from the log");
            } catch (NoSuchFileException e) {
                break; // Merged since the listing.
            }
            FoldedState stored = new Sandbox(chain).view();
            long timeMillis = chain.get(chain.size() - 1).last().tip().timeMillis();
            plan(stored.seq(), replayed -> {
                if (!same(stored, replayed, timeMillis)) {
                    throw new DamagedException(file + " is not what the log gives at seq " + stored.seq()
                            + "; delete it, and it is made again");
                }
            });
        }
    }

    private void plan(long seq, Consumer<FoldedState> check) {
        checks.computeIfAbsent(seq, due -> new ArrayList<>()).add(check);
    }

    private static boolean same(FoldedState stored, FoldedState replayed, long timeMillis) {
        Set<String> collections = stored.collections();
        collections.addAll(replayed.collections());
        collections.removeIf(collection -> RequestIds.expired(collection, timeMillis));
        collections.removeIf(RequestDays.dropped(replayed.scan(Hidden.REPLY_DAYS.collection(), 0)));
        for (String collection : collections) {
            Iterator<Entry> expected = replayed.scan(collection, 0);
            for (Entry entry : stored.all(collection)) {
                if (!expected.hasNext()
                        || !same(entry, expected.next())
                        || !same(entry, stored.get(collection, entry.key()))) {
                    return false;
                }
            }
            if (expected.hasNext() || stored.size(collection) != replayed.size(collection)) {
                return false;
            }
        }
        return true;
    }

    private static boolean same(Entry a, @Nullable Entry b) {
        return b != null
                && a.key().equals(b.key())
                && a.version() == b.version()
                && a.position() == b.position()
                && Arrays.equals(a.value(), b.value());
    }
}
