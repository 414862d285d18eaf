package dev.foldlog.internal.log.frame;

import dev.foldlog.error.DamagedException;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.ByteSource;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.base.bytes.LittleEndian;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.log.transaction.Chain;
import dev.foldlog.internal.log.transaction.LoggedTransaction;
import dev.foldlog.internal.log.transaction.Tip;
import dev.foldlog.internal.log.transaction.TransactionDecoder;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The transactions of one turn under the append lock. All numbers are little-endian.
 *
 * <pre>
 *  0  u32  CRC32C of the rest of the frame
 *  4  u32  length of the whole frame
 *  8  u32  number of transactions; 0 in the frame that opens a segment
 * 12  i64  the last seq known to be on disk when this frame was made
 * 20  i64  seq of the last transaction    \
 * 28  i64  its time, in ms since 1970      | the tip
 * 36  i64  seq of the last layout change   |
 * 44  32   the chain's hash after it        |
 * 76  i64  the next offset in a Kafka topic  /
 * 84       transactions, each: time:i64 sized(body)
 * </pre>
 *
 * A frame borrows its array from the builder or reader that made it, and is valid only until that makes its next frame.
 */
public record Frame(byte[] array, int length) {
    public static final int HEADER_BYTES = 20 + Tip.BYTES;
    /** Room for a full batch of transactions, followed by one of the largest size. */
    public static final int MAX_BYTES = Limits.TRANSACTION_BYTES + (64 << 20);

    static final int LENGTH_AT = 4;

    /** Receives one transaction of a frame, still encoded. */
    public interface BodyVisitor {
        void visit(long seq, long timeMillis, int from, int to);
    }

    /** Returns the length that a frame's header claims, before anything has been checked. */
    public static int claimedLength(byte[] bytes, int frameStart) {
        return LittleEndian.intAt(bytes, frameStart + LENGTH_AT);
    }

    public boolean intact() {
        return crc() == Digests.crc(array, LENGTH_AT, length);
    }

    /** Returns the checksum that the header holds. */
    public int crc() {
        return LittleEndian.intAt(array, 0);
    }

    public int count() {
        return LittleEndian.intAt(array, 8);
    }

    public long syncedSeq() {
        return LittleEndian.longAt(array, 12);
    }

    public long lastSeq() {
        return LittleEndian.longAt(array, 20);
    }

    public long firstSeq() {
        return lastSeq() - count() + 1;
    }

    public Tip tip() {
        return Tip.read(new ByteSource(array, 20, HEADER_BYTES));
    }

    /**
     * Visits each transaction. If one does not parse although the frame's checksum holds, the frame was forged, and
     * this throws {@link DamagedException}.
     */
    public void forEachBody(BodyVisitor visitor) {
        ByteSource in = new ByteSource(array, HEADER_BYTES, length);
        long seq = firstSeq();
        try {
            for (long last = lastSeq(); seq <= last; seq++) {
                long timeMillis = in.readLong();
                int from = in.skip(in.readVarint());
                visitor.visit(seq, timeMillis, from, in.position());
            }
        } catch (IndexOutOfBoundsException | NumberFormatException e) {
            throw new DamagedException("the transaction at seq " + seq + " is malformed: " + e.getMessage());
        }
    }

    /** Returns whether the header states this tip's seq, hash and time. */
    public boolean endsAt(Tip tip) {
        return tip.sameAs(tip()) && tip.timeMillis() == tip().timeMillis();
    }

    /** Returns the tip that the transactions really lead to from {@code before}, whatever the header says. */
    public Tip recompute(Chain chain, Tip before) {
        Tip[] tip = {before};
        forEachBody((seq, timeMillis, from, to) -> tip[0] = chain.after(tip[0], seq, timeMillis, array, from, to));
        return tip[0];
    }

    /**
     * Returns a transaction's new body, which must have the same summary in the {@link Chain}. Returning null drops the
     * transaction, which is allowed only at the start of the frame.
     */
    public interface BodyEditor {
        byte @Nullable [] edit(long seq, int from, int to);
    }

    /** Returns a frame with the same tip and other bodies. */
    public Frame edited(BodyEditor editor) {
        ByteSink out = new ByteSink(length).put(array, 0, HEADER_BYTES);
        int[] count = {0};
        forEachBody((seq, timeMillis, from, to) -> {
            byte[] body = editor.edit(seq, from, to);
            if (body != null) {
                out.putLong(timeMillis).putSized(body);
                count[0]++;
            }
        });
        LittleEndian.setInt(out.array(), LENGTH_AT, out.size());
        LittleEndian.setInt(out.array(), 8, count[0]);
        LittleEndian.setInt(out.array(), 0, Digests.crc(out.array(), LENGTH_AT, out.size()));
        return new Frame(out.array(), out.size());
    }

    /** Returns the frame without its transactions up to a seq. */
    public Frame after(long afterSeq) {
        return firstSeq() > afterSeq
                ? this
                : edited((seq, from, to) -> seq > afterSeq ? Arrays.copyOfRange(array, from, to) : null);
    }

    /** Decodes the transactions after {@code afterSeq}. */
    public void forEachTransaction(TransactionDecoder decoder, long afterSeq, Consumer<LoggedTransaction> action) {
        if (lastSeq() > afterSeq) {
            forEachBody((seq, timeMillis, from, to) -> {
                if (seq > afterSeq) {
                    action.accept(decoder.decode(seq, timeMillis, array, from, to));
                }
            });
        }
    }
}
