package dev.foldlog.internal.compactor.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.error.DamagedException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.compactor.retain.Erasure;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonValidator;
import dev.foldlog.internal.log.LogCursor;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.archive.ArchiveReader;
import dev.foldlog.internal.log.archive.Base;
import dev.foldlog.internal.log.archive.Pieces;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.segment.FrameSource;
import dev.foldlog.internal.log.transaction.Chain;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.LoggedTransaction;
import dev.foldlog.internal.log.transaction.Tip;
import dev.foldlog.internal.log.transaction.TransactionDecoder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Recomputes every checksum and the whole hash chain, and compares the chain with the given anchors. It also checks
 * that a logged prune or erasure accounts for all history that is missing.
 */
public final class ChainCheck implements Chain.Listener, LogCursor.Observer, AutoCloseable {
    private final LogReader log;
    private final Chain chain = new Chain(this);
    private final TransactionDecoder decoder = new TransactionDecoder();
    private final NavigableMap<Long, Set<String>> anchors = new TreeMap<>();

    /** The erased events that were found, each named by its {@link Erasure#mark}. */
    private final Set<String> erased = new LinkedHashSet<>();

    /** The marks that the logged erasures list. Each erased event must be among them. */
    private final Set<String> listed = new HashSet<>();

    /** The bases that logged prunes vouch for. The base in use must be among them. */
    private final List<String> vouchers = new ArrayList<>();

    final List<String> gaps = new ArrayList<>();
    final List<String> notices = new ArrayList<>();
    private String markPrefix = "";
    private long anchoredSeq;
    private long seq;
    private boolean aboutHistory;
    private final FrameLinks links = new FrameLinks(this::follow);
    private long baseSeq;
    private long headSeq;
    private @Nullable String voucher;

    /** The first failure, which is kept for {@link #finish} because it may arise within someone else's read. */
    private @Nullable DamagedException failure;

    /** How far the chain has been recomputed. */
    private Tip tip = Tip.EMPTY;

    /** The tip that the last frame taken states. It is ahead of {@code tip} while frames are being checked. */
    private Tip claimed = Tip.EMPTY;

    public ChainCheck(LogReader log, List<Anchor> given) {
        this.log = log;
        given.forEach(anchor ->
                anchors.computeIfAbsent(anchor.seq(), at -> new HashSet<>()).add(anchor.text()));
    }

    /** Checks from the base up to {@code lastSeq}, which is the end of a frame, and returns the tip there. */
    public Tip run(long afterSeq, long lastSeq) throws IOException {
        try (links) {
            start(afterSeq, lastSeq);
            return finish();
        }
    }

    /** Checks the base. From then on, the frames that others read may be {@linkplain #saw shown} to this check. */
    void start(long afterSeq, long lastSeq) throws IOException {
        baseSeq = afterSeq;
        headSeq = lastSeq;
        voucher = baseSeq == 0 ? null : checkBase();
        markPrefix = "";
        tip = Base.tip(log.directory(), baseSeq);
        claimed = tip;
        checkAnchor();
    }

    /** Takes a frame if it is the next one to check. */
    @Override
    public void saw(Frame frame, FrameSource source) {
        boolean isNext = frame.lastSeq() > claimed.seq()
                && (frame.firstSeq() == claimed.seq() + 1 || (frame.firstSeq() <= baseSeq && claimed.seq() == baseSeq));
        if (failure != null || !isNext || claimed.seq() >= headSeq) {
            return;
        }
        try {
            links.add(claimed, frame.after(baseSeq), source.path());
            claimed = frame.tip();
            if (source instanceof ArchiveReader archive && !archive.indexIsTrueOf(frame)) {
                links.finish();
                throw tampered("the index of " + archive.path() + " is false at seq " + frame.firstSeq());
            }
        } catch (DamagedException e) {
            failure = e;
        }
    }

    /** Reads and checks the frames that were not shown, and returns the tip at the end. */
    Tip finish() {
        // This starts with the last frame taken, so that the cursor also checks how the next file joins on to it.
        try (LogCursor cursor = log.cursorAfter(Math.max(baseSeq, claimed.seq() - 1))) {
            while (failure == null && claimed.seq() < headSeq) {
                Frame frame = cursor.next();
                saw(frame, cursor.source());
                if (failure == null && claimed.seq() != frame.lastSeq()) {
                    throw tampered("the frame that ends at seq " + frame.lastSeq() + " overlaps the one before it");
                }
            }
        }
        if (failure != null) {
            throw failure;
        }
        links.finish();
        if (voucher != null && !vouchers.contains(voucher)) {
            throw tampered("no prune in the log vouches for the state at seq " + baseSeq);
        }
        for (String mark : erased) {
            if (!listed.remove(mark)) {
                throw tampered(
                        "an event of seq " + mark.replaceFirst("\\..*", "") + " is blanked, but no erasure lists it");
            }
        }
        if (anchors.higherKey(headSeq) != null) {
            throw tampered("the log ends at seq " + headSeq + ", before the anchor at seq " + anchors.higherKey(headSeq)
                    + ", so seq " + (headSeq + 1) + " is missing");
        }
        if (anchors.lowerKey(baseSeq) != null) {
            throw new NotFoundException("the anchor at seq " + anchors.firstKey()
                    + " cannot be checked, since the history up to seq " + baseSeq + " was pruned; all else is intact");
        }
        return tip;
    }

    private String checkBase() throws IOException {
        markPrefix = Erasure.baseMark(baseSeq);
        try (Base.Reader base = new Base.Reader(log.directory(), baseSeq)) {
            for (Frame frame = base.nextFrame(); frame != null; frame = base.nextFrame()) {
                link(frame, Pieces.basePath(log.directory(), baseSeq));
            }
        }
        return voucherText(Base.voucher(baseSeq, tip));
    }

    private void follow(Frame frame, Path file, boolean plain) {
        if (plain && anchors.subMap(tip.seq(), false, frame.lastSeq(), true).isEmpty()) {
            tip = frame.tip();
        } else {
            link(frame, file);
        }
    }

    private void link(Frame frame, Path file) {
        frame.forEachBody((next, timeMillis, from, to) -> {
            seq = next;
            aboutHistory = false;
            tip = chain.after(tip, next, timeMillis, frame.array(), from, to);
            if (markPrefix.isEmpty()) {
                checkAnchor();
                if (aboutHistory) {
                    note(decoder.decode(next, timeMillis, frame.array(), from, to));
                }
            }
        });
        if (!frame.endsAt(tip)) {
            throw tampered("the hash chain breaks at seq " + frame.firstSeq()
                    + (frame.count() > 1 ? " (in the frame that ends at " + frame.lastSeq() + ")" : "") + " in "
                    + file);
        }
    }

    private void checkAnchor() {
        Set<String> expected = anchors.isEmpty() ? null : anchors.get(tip.seq());
        if (expected != null && !expected.equals(Set.of(tip.anchor()))) {
            throw tampered("the anchor at seq " + tip.seq() + " does not match, so the first bad seq is "
                    + (anchoredSeq + 1 == tip.seq() ? tip.seq() : "from " + (anchoredSeq + 1) + " to " + tip.seq()));
        }
        anchoredSeq = expected != null ? tip.seq() : anchoredSeq;
    }

    private void note(LoggedTransaction transaction) {
        String who = "at seq " + transaction.seq() + " (" + Instant.ofEpochMilli(transaction.timeMillis()) + "), "
                + transaction.origin().actor();
        for (Event event : transaction.events()) {
            if (event.kind() == Event.Kind.GAP) {
                gaps.add("seqs " + event.key() + " were lost");
            } else if (event.kind() == Event.Kind.BASE) {
                vouchers.add(voucherText(event));
                notices.add(who + " pruned the history up to seq " + event.key());
            } else if (event.kind() == Event.Kind.ERASURE) {
                Json entry = Json.of(JsonValidator.record("an erasure", event.value()));
                entry.require("events").elements().forEach(mark -> listed.add(mark.text()));
                String seqs = entry.require("seqs").toString();
                notices.add(who + " erased a record from seqs "
                        + (seqs.length() > 200 ? seqs.substring(0, seqs.lastIndexOf(',', 200)) + ",...]" : seqs));
            }
        }
    }

    @Override
    public void erased(int index, byte[] replacement) {
        erased.add(Erasure.mark(markPrefix, seq, index, replacement));
    }

    @Override
    public void aboutHistory() {
        aboutHistory = true;
    }

    @Override
    public void close() {
        links.close();
    }

    private static String voucherText(Event event) {
        return event.key() + new String(event.value(), UTF_8);
    }

    private static DamagedException tampered(String what) {
        return new DamagedException(what + ": history was changed after it was written");
    }
}
