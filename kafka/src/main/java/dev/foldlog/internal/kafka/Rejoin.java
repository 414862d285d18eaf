package dev.foldlog.internal.kafka;

import dev.foldlog.error.ConflictException;
import dev.foldlog.internal.api.settings.Settings;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.api.store.StorePaths;
import dev.foldlog.internal.api.store.StoreReader;
import dev.foldlog.internal.compactor.backup.Restore;
import dev.foldlog.internal.compactor.publish.PublishNotes;
import dev.foldlog.internal.log.LogCursor;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.ScratchDirectory;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.transaction.Chain;
import dev.foldlog.internal.log.transaction.EncodedTransaction;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.TransactionDecoder;
import dev.foldlog.internal.projector.adopt.AdoptOptions;
import dev.foldlog.internal.projector.history.History;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;

/**
 * Replaces a host's copy with a fresh one from the topic. Transactions that only the old copy has are sent to the topic
 * first. The old copy stays in place until the end, so a rejoin that is cut short can be run again.
 */
final class Rejoin implements Closeable {
    private final StoreDirectory directory;
    private final Membership membership;
    private final Settings settings;
    private final ScratchDirectory scratch;
    private final StoreDirectory fresh;

    /** Builds the fresh copy beside the old one, from the seed in {@code backup}. */
    Rejoin(StoreDirectory directory, Membership membership, Path backup, Settings settings) throws IOException {
        this.directory = directory;
        this.membership = membership;
        this.settings = new Settings(settings.log(), AdoptOptions.DEFAULT, settings.origin(), false);
        this.scratch = ScratchDirectory.createIn(directory.parent());
        this.fresh = StorePaths.ofFile(scratch.resolve("store"));
        try {
            install(backup, fresh, membership, settings);
        } catch (RuntimeException e) {
            scratch.close();
            throw e;
        }
    }

    /**
     * Installs the store in {@code source} at {@code target}, as a member of the topic. Returns where the previous
     * content of {@code target} was moved, if there was any.
     */
    static Optional<Path> install(Path source, StoreDirectory target, Membership membership, Settings settings) {
        try (StoreReader reader = StoreReader.open(source, settings.local())) {
            Disk disk = settings.log().disk();
            return Restore.replace(reader.log(), target, draft -> membership.write(draft, disk));
        }
    }

    /**
     * Returns whether the old copy has transactions that the topic lacks, and refuses one that shares no history with
     * it.
     */
    boolean findsOwnHistory() {
        try (StoreReader old = StoreReader.open(directory.file(), settings.local());
                StoreReader now = StoreReader.open(fresh.file(), settings)) {
            return sharedSeq(old, now) < old.head();
        }
    }

    /** Sends the transactions that only the old copy has to the topic. Returns a line for the user about each step. */
    List<String> bringBack() {
        try (StoreReader old = StoreReader.open(directory.file(), settings.local())) {
            List<String> steps = new ArrayList<>();
            long shared;
            try (StoreReader now = StoreReader.open(fresh.file(), settings.local());
                    TopicLink link = new TopicLink(now.log(), now.projector())) {
                link.catchUp();
                long first = sharedSeq(old, now) + 1;
                shared = first - 1;
                for (boolean fits = true;
                        fits && shared < old.head() && shared == now.head();
                        shared = sharedSeq(old, now)) {
                    fits = resend(old.log(), shared, link);
                }
                if (shared >= first) {
                    steps.add("brought back " + DiscontinuityException.seqs(first, shared) + " unchanged");
                }
            }
            if (shared < old.head()) {
                try (OpenStore store = OpenStore.open(fresh.file(), settings)) {
                    steps.addAll(LostWrites.redo(old, shared, store));
                }
            }
            return steps;
        }
    }

    /** Puts the fresh copy in the old copy's place, and returns a message that says where the old copy was moved. */
    String swap() {
        try (StoreReader now = StoreReader.open(fresh.file(), settings)) {
            now.catchUp();
        }
        boolean edited = Files.exists(directory.file()) && PublishNotes.fileIsEdited(directory);
        Path aside = install(fresh.file(), directory, membership, settings).orElseThrow();
        return "fetched the store again; the copy that was here is in " + aside
                + (edited ? "; its file holds an edit that is NOT in the store, so make that edit again" : "");
    }

    /**
     * Sends the old copy's frames after {@code afterSeq} again unchanged, until one is rejected because another host
     * has written. The same transactions with the same times give the same hashes, so anchors stay valid. Returns false
     * if a frame is too large for one of the topic's messages.
     */
    private static boolean resend(LogReader old, long afterSeq, TopicLink link) {
        try (LogCursor cursor = old.cursorAfter(afterSeq)) {
            Chain chain = new Chain();
            TransactionDecoder decoder = new TransactionDecoder();
            long layoutSeq = new History(old).tipAt(afterSeq).layoutSeq();
            for (long seq = afterSeq; seq < old.visibleSeq(); seq = cursor.seq()) {
                Frame frame = cursor.next().after(seq);
                List<EncodedTransaction> transactions = new ArrayList<>();
                frame.forEachBody((each, timeMillis, from, to) -> transactions.add(new EncodedTransaction(
                        Arrays.copyOfRange(frame.array(), from, to),
                        chain.summarize(frame.array(), from, to),
                        decoder.decode(each, timeMillis, frame.array(), from, to).events().stream()
                                .anyMatch(event -> event.collection().equals(Event.LAYOUT)))));
                WriteMessage write = new WriteMessage(
                        frame.tip().timeMillis(), layoutSeq, seq, Map.of(WriteMessage.OWN_CLOCK, 0L), transactions);
                if (write.encode().length > link.membership.mostMessageBytes()) {
                    return false;
                }
                if (link.send(List.of(write), seq, link.deadline())[0] == Verdicts.REJECTED) {
                    break;
                }
                layoutSeq = frame.tip().layoutSeq();
            }
            return true;
        }
    }

    private long sharedSeq(StoreReader old, StoreReader now) {
        LongPredicate agree =
                seq -> old.history().tipAt(seq).sameAs(now.history().tipAt(seq));
        long shared = Math.max(1, Math.max(old.log().baseSeq(), now.log().baseSeq()));
        long apart = Math.min(old.head(), now.head()) + 1;
        if (shared >= apart || !agree.test(shared)) {
            throw new ConflictException(directory.file() + " has history that the topic "
                    + membership.address().topic()
                    + " does not, and they share none that is still kept; to drop this copy, join from an empty place, and to keep it, "
                    + "move it to a new topic with `foldlog init --kafka --force`");
        }
        return Continuity.lastShared(shared, apart, agree);
    }

    @Override
    public void close() throws IOException {
        scratch.close();
    }
}
