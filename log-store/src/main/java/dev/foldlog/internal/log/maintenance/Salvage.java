package dev.foldlog.internal.log.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.error.DamagedException;
import dev.foldlog.internal.log.LogScan;
import dev.foldlog.internal.log.archive.Pieces;
import dev.foldlog.internal.log.control.Control;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.segment.FrameSource;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Chain;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.Tip;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads whatever is intact in a damaged log. It writes nothing. */
public final class Salvage {
    /** Seqs that the log has lost. */
    public record Gap(long firstSeq, long lastSeq) {
        public Event event() {
            byte[] value = ("{\"from\":" + firstSeq + ",\"to\":" + lastSeq + "}").getBytes(UTF_8);
            return new Event(Event.Kind.GAP, Cause.REPAIR, Event.HISTORY, firstSeq + "-" + lastSeq, value);
        }

        public String describe() {
            return firstSeq == lastSeq ? "seq " + firstSeq : "seqs " + firstSeq + " to " + lastSeq;
        }
    }

    /** Receives every seq in order, either in an intact frame or in a gap. */
    public interface Visitor {
        void intact(Frame frame) throws IOException;

        void lost(Gap gap) throws IOException;
    }

    private final StoreDirectory directory;
    private final Visitor visitor;
    private final Chain chain = new Chain();
    private final List<Gap> gaps = new ArrayList<>();
    private final Set<Path> damagedFiles = new LinkedHashSet<>();
    private long seq;
    private long syncedSeq;

    /** The tip after the last intact frame, or null if a gap has followed that frame. */
    private @Nullable Tip tip = Tip.EMPTY;

    /** The tip before the first damage. An ordinary reader can read this far. */
    private Tip sound = Tip.EMPTY;

    private boolean damaged;

    private Salvage(StoreDirectory directory, Visitor visitor) {
        this.directory = directory;
        this.visitor = visitor;
    }

    /** Walks the log. {@code witnessedSeq} is the highest seq that files outside it say was on disk. */
    public static Salvage walk(StoreDirectory directory, Disk disk, Tip start, long witnessedSeq, Visitor visitor)
            throws IOException {
        Salvage salvage = new Salvage(directory, visitor);
        salvage.seq = start.seq();
        salvage.tip = start;
        salvage.sound = start;
        Control control = Control.openForReading(directory, disk);
        salvage.syncedSeq = Math.max(1, Math.max(witnessedSeq, control == null ? 0 : control.get(Control.Mark.SYNCED)));
        if (control != null && control.current() && control.get(Control.Field.SYNC_FAILED) == 0) {
            salvage.syncedSeq = Math.max(salvage.syncedSeq, control.get(Control.Mark.UNSYNCED_ACK));
        }
        List<Pieces.Piece> pieces = Pieces.list(directory).live();
        for (Pieces.Piece piece : pieces) {
            salvage.read(piece);
        }
        salvage.damaged |= pieces.isEmpty() || pieces.get(pieces.size() - 1).archived();
        salvage.loseUpTo(salvage.syncedSeq);
        return salvage;
    }

    public boolean damaged() {
        return damaged;
    }

    /** Returns the end of the undamaged start of the log. */
    public Tip sound() {
        return sound;
    }

    public long lastSeq() {
        return seq;
    }

    public List<Gap> gaps() {
        return gaps;
    }

    public Set<Path> damagedFiles() {
        return damagedFiles;
    }

    private void read(Pieces.Piece piece) throws IOException {
        loseUpTo(piece.id().firstSeq() - 1);
        Path file = piece.file();
        long lastSeq = piece.lastSeq();
        boolean newest = lastSeq == Long.MAX_VALUE;
        try (FrameSource reader = piece.open(directory)) {
            if (newest && !piece.archived() && isMerelyTorn()) {
                for (Frame frame = reader.next();
                        frame != null && (frame.count() == 0 || frame.firstSeq() == seq + 1);
                        frame = reader.next()) {
                    take(frame, file);
                }
            } else {
                readPastDamage(reader, lastSeq);
            }
        } catch (NoSuchFileException e) {
            damaged = true;
        }
        if (seq < (newest ? syncedSeq : lastSeq) && Files.exists(file)) {
            damagedFiles.add(file);
        }
    }

    /**
     * Returns whether the newest segment has at worst a torn tail. Frames after a tear were never acknowledged, so they
     * are not salvaged, just as recovery does not keep them.
     */
    private boolean isMerelyTorn() throws IOException {
        try {
            return LogScan.of(directory, syncedSeq).last().seq() >= syncedSeq;
        } catch (DamagedException e) {
            return false;
        }
    }

    private void readPastDamage(FrameSource reader, long lastSeq) throws IOException {
        while (seq < lastSeq) {
            Frame frame = reader.next();
            if (frame == null) {
                damaged = true;
                damagedFiles.add(reader.path());
                frame = reader.search();
            }
            if (frame == null || frame.lastSeq() > lastSeq) {
                return;
            }
            take(frame, reader.path());
        }
    }

    private void take(Frame frame, Path file) throws IOException {
        syncedSeq = Math.max(syncedSeq, frame.syncedSeq());
        if (frame.count() == 0 || frame.lastSeq() <= seq) {
            return;
        }
        if (frame.firstSeq() <= seq) {
            // An unfinished prune left transactions in this frame that the base already covers.
            take(frame.after(seq), file);
            return;
        }
        if (frame.firstSeq() > seq + 1) {
            damagedFiles.add(file);
        }
        loseUpTo(frame.firstSeq() - 1);
        if (!continuesChain(frame)) {
            damagedFiles.add(file);
            loseUpTo(frame.lastSeq());
            return;
        }
        seq = frame.lastSeq();
        tip = frame.tip();
        sound = damaged ? sound : frame.tip();
        visitor.intact(frame);
    }

    /**
     * Returns whether the frame's hash follows from the frame before it. After a gap there is no earlier hash, so the
     * frame is accepted on its checksum.
     */
    private boolean continuesChain(Frame frame) {
        try {
            Tip linked = frame.recompute(chain, tip == null ? Tip.EMPTY : tip);
            return tip == null || linked.sameAs(frame.tip());
        } catch (DamagedException e) {
            return false;
        }
    }

    private void loseUpTo(long lastSeq) throws IOException {
        if (lastSeq > seq) {
            Gap gap = new Gap(seq + 1, lastSeq);
            boolean joins = !gaps.isEmpty() && gaps.get(gaps.size() - 1).lastSeq == seq;
            gaps.add(joins ? new Gap(gaps.remove(gaps.size() - 1).firstSeq, lastSeq) : gap);
            damaged = true;
            tip = null;
            seq = lastSeq;
            visitor.lost(gap);
        }
    }
}
