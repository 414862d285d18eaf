package dev.foldlog.internal.log.frame;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.base.bytes.LittleEndian;
import dev.foldlog.internal.log.transaction.Chain;
import dev.foldlog.internal.log.transaction.EncodedTransaction;
import dev.foldlog.internal.log.transaction.Tip;

/** Gives transactions their seqs, their time and their place in the chain, and packs them into a {@link Frame}. */
public final class FrameBuilder {
    private static final byte[] BLANK_HEADER = new byte[Frame.HEADER_BYTES];
    private static final int RETAINED_BYTES = 8 << 20;

    /** How far two clocks that are both right may differ. */
    public static final long SKEW_MILLIS = 2000;

    private final Chain chain = new Chain();
    private final ByteSink header = new ByteSink(Frame.HEADER_BYTES);
    private ByteSink out = new ByteSink(4096);
    private Tip start = Tip.EMPTY;
    private long seq;
    private long timeMillis;
    private long layoutSeq;
    private long topicOffset;
    private byte[] hash = start.hash();

    /**
     * Returns the time for a transaction that follows one dated {@code lastMillis}. Normally that is the writer's own
     * clock, so that a wrong clock misdates only its own writes. If the clock is behind by no more than
     * {@link #SKEW_MILLIS}, the last time is repeated, which keeps times in order between clocks that nearly agree.
     */
    public static long timeAfter(long lastMillis, long nowMillis) {
        return nowMillis < lastMillis && nowMillis >= lastMillis - SKEW_MILLIS ? lastMillis : nowMillis;
    }

    /** Starts a frame after {@code tip}. */
    public FrameBuilder start(Tip tip, long nowMillis) {
        if (out.array().length > RETAINED_BYTES) {
            out = new ByteSink(4096);
        }
        out.truncate(0);
        out.put(BLANK_HEADER);
        start = tip;
        topicOffset = 0;
        seq = tip.seq();
        timeMillis = timeAfter(tip.timeMillis(), nowMillis);
        layoutSeq = tip.layoutSeq();
        hash = tip.hash();
        return this;
    }

    /**
     * Marks the frame as the result of a Kafka message. The frame takes the message's time instead of this host's, so
     * that every host computes the same hash.
     */
    public void applying(long offset, long messageTimeMillis) {
        topicOffset = offset + 1;
        timeMillis = messageTimeMillis;
    }

    public boolean appliesTopic() {
        return topicOffset > 0;
    }

    /** Returns the end of the log before this frame. */
    public Tip before() {
        return start;
    }

    /** Adds a transaction, and returns its seq. */
    public long add(EncodedTransaction transaction) {
        out.putLong(timeMillis).putSized(transaction.body());
        hash = chain.link(hash, ++seq, timeMillis, transaction.summary());
        if (transaction.changesLayout()) {
            layoutSeq = seq;
        }
        return seq;
    }

    /** Returns the seq of the last transaction, in this frame or before it. */
    public long seq() {
        return seq;
    }

    public long timeMillis() {
        return timeMillis;
    }

    public long layoutSeq() {
        return layoutSeq;
    }

    public int sizeBytes() {
        return out.size();
    }

    public boolean isEmpty() {
        return seq == start.seq();
    }

    public Frame finish(long syncedSeq) {
        header.truncate(0);
        header.putInt(0).putInt(out.size()).putInt((int) (seq - start.seq())).putLong(syncedSeq);
        (isEmpty() ? start : new Tip(seq, timeMillis, layoutSeq, hash, topicOffset)).writeTo(header);
        System.arraycopy(header.array(), 0, out.array(), 0, Frame.HEADER_BYTES);
        LittleEndian.setInt(out.array(), 0, Digests.crc(out.array(), Frame.LENGTH_AT, out.size()));
        return new Frame(out.array(), out.size());
    }
}
