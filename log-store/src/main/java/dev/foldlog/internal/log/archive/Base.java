package dev.foldlog.internal.log.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.error.DamagedException;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.ByteSource;
import dev.foldlog.internal.base.bytes.LittleEndian;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.Tip;
import dev.foldlog.internal.log.transaction.TransactionDecoder;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The state that stands in for pruned history. It is stored as an archive of transactions that have their own seqs and
 * hash chain. The first holds the log's tip at the last pruned seq, and the others hold the records. Each record thus
 * has a salted digest, and can be erased like any event. A {@code BASE} event in the log holds the last hash of this
 * chain, and so vouches for the whole base.
 */
public final class Base {
    private static final String TIP = "tip";

    private Base() {}

    public static Event tipEvent(Tip tip) {
        byte[] value = tip.writeTo(new ByteSink(Tip.BYTES)).finish();
        return new Event(Event.Kind.BASE, Cause.PRUNE, Event.HISTORY, TIP, value);
    }

    /** Returns the event by which the log vouches for a base. */
    public static Event voucher(long baseSeq, Tip ownTip) {
        byte[] value = ('"' + ownTip.anchor() + '"').getBytes(UTF_8);
        return new Event(Event.Kind.BASE, Cause.PRUNE, Event.HISTORY, Long.toString(baseSeq), value);
    }

    /** Returns the log's tip at the last pruned seq, or {@link Tip#EMPTY} if nothing was pruned. */
    public static Tip tip(StoreDirectory directory, long baseSeq) throws IOException {
        if (baseSeq == 0) {
            return Tip.EMPTY;
        }
        try (Reader reader = new Reader(directory, baseSeq)) {
            Event first = reader.nextEvent();
            if (first == null
                    || first.value().length != Tip.BYTES
                    || LittleEndian.longAt(first.value(), 0) != baseSeq) {
                throw reader.damaged();
            }
            return Tip.read(new ByteSource(first.value()));
        }
    }

    /** Reads a base from start to end, either by frames or by events. */
    public static final class Reader implements Closeable {
        private final StoreDirectory directory;
        private final ArchiveReader archive;
        private final TransactionDecoder decoder = new TransactionDecoder();
        private final Deque<Event> events = new ArrayDeque<>();
        private long seq;

        public Reader(StoreDirectory directory, long baseSeq) throws IOException {
            this.directory = directory;
            this.archive = new ArchiveReader(Pieces.basePath(directory, baseSeq));
        }

        /** Returns null at the end. */
        public @Nullable Frame nextFrame() throws IOException {
            Frame frame = archive.next();
            if (frame == null
                    ? seq == 0 || archive.lastSeqBefore(Long.MAX_VALUE, 0) != seq
                    : frame.firstSeq() != seq + 1) {
                throw damaged();
            }
            seq = frame == null ? seq : frame.lastSeq();
            return frame;
        }

        /** Returns null at the end. */
        public @Nullable Event nextEvent() throws IOException {
            for (Frame frame; events.isEmpty() && (frame = nextFrame()) != null; ) {
                frame.forEachTransaction(decoder, 0, transaction -> events.addAll(transaction.events()));
                events.removeIf(event -> event.kind() == Event.Kind.ERASED);
            }
            return events.poll();
        }

        private DamagedException damaged() {
            return directory.damaged("the state that stands in for pruned history is damaged in " + archive.path());
        }

        @Override
        public void close() throws IOException {
            archive.close();
        }
    }
}
