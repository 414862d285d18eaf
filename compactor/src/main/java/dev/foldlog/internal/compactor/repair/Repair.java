package dev.foldlog.internal.compactor.repair;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.DamagedException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.compactor.intake.Forgotten;
import dev.foldlog.internal.compactor.publish.Witnesses;
import dev.foldlog.internal.log.archive.Pieces;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.FrameFiller;
import dev.foldlog.internal.log.maintenance.Salvage;
import dev.foldlog.internal.log.maintenance.TailReplacement;
import dev.foldlog.internal.log.maintenance.Upgrade;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.log.segment.NewSegment;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.log.transaction.Tip;
import dev.foldlog.internal.projector.checkpoint.Checkpoint;
import dev.foldlog.internal.projector.checkpoint.Checkpoints;
import dev.foldlog.internal.projector.checkpoint.DamagedCheckpointException;
import dev.foldlog.internal.projector.state.BaseLayer;
import dev.foldlog.internal.projector.state.Sandbox;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the log from its first damage on. {@link Reconstruction} works out the best state that is left, and
 * {@link LogRewrite} writes a log that leads to it. Intact transactions keep their seqs. One rename commits the new
 * log, and before that the old log is untouched: the damaged files are only copied to {@code kept/}.
 */
public final class Repair {
    private final StoreDirectory directory;
    private final LogOptions options;
    private final List<Checkpoint> checkpoints = new ArrayList<>();
    private final List<Path> damagedCheckpoints = new ArrayList<>();
    private final long witnessedSeq;
    private final Reconstruction best;
    private final Salvage salvage;
    private final boolean formatDamaged;
    private final Tip start;
    private List<Checkpoint> base = List.of();
    private @Nullable Path damagedBase;

    private Repair(StoreDirectory directory, LogOptions options) throws IOException {
        this.directory = directory;
        this.options = options;
        this.formatDamaged = !directory.hasFormat();
        this.witnessedSeq = Witnesses.openLog(directory, options).witnessedSeq();
        for (Path file : Checkpoints.chain(directory, Long.MAX_VALUE, Set.of())) {
            try {
                Checkpoint checkpoint = Checkpoints.open(directory, file);
                checkpoint.verify();
                if (damagedCheckpoints.isEmpty()) {
                    checkpoints.add(checkpoint);
                }
            } catch (DamagedCheckpointException e) {
                damagedCheckpoints.add(file);
            }
        }
        long baseSeq = Pieces.list(directory).baseSeq();
        try {
            base = baseSeq == 0 ? List.of() : List.of(BaseLayer.load(directory, baseSeq));
        } catch (DamagedException e) {
            damagedBase = Pieces.basePath(directory, baseSeq);
        }
        this.start = base.isEmpty() ? Tip.EMPTY : base.get(0).last().tip();
        this.best = new Reconstruction(directory, stateUpTo(Long.MAX_VALUE));
        this.salvage = Salvage.walk(directory, options.disk(), start, witnessedSeq, best);
    }

    /**
     * Returns what {@link #run} would do, one line for each step. The list is empty for a sound store. This writes
     * nothing.
     */
    public static List<String> plan(StoreDirectory directory, LogOptions options) {
        try {
            return new Repair(directory, options).steps();
        } catch (IOException e) {
            throw new StoreIoException("read " + directory.path(), e);
        }
    }

    /** Repairs the log, and returns what it did. The file is left to the next publish. */
    public static List<String> run(StoreDirectory directory, LogOptions options, Origin origin) {
        directory.requireUsablePlace();
        Upgrade.run(directory, options);
        try (TailReplacement tail = new TailReplacement(directory, options)) {
            Repair repair = new Repair(directory, options);
            List<String> steps = repair.steps();
            repair.carryOut(tail, origin);
            return steps;
        } catch (IOException e) {
            throw new StoreIoException("repair " + directory.path(), e);
        } catch (UncheckedIOException e) {
            throw new StoreIoException("repair " + directory.path(), requireNonNull(e.getCause()));
        }
    }

    /** Returns the latest stored state that is not after {@code seq}: sound checkpoints, or else the base. */
    private List<Checkpoint> stateUpTo(long seq) {
        List<Checkpoint> chain = checkpoints.stream()
                .filter(checkpoint -> checkpoint.last().seq() <= seq)
                .toList();
        return chain.isEmpty() || chain.get(chain.size() - 1).last().seq() < start.seq() ? base : chain;
    }

    private List<String> steps() {
        List<String> steps = new ArrayList<>();
        if (formatDamaged) {
            steps.add("write " + directory.format() + " again");
        }
        damagedCheckpoints.forEach(file -> steps.add("make the damaged checkpoint " + file + " again"));
        salvage.damagedFiles().forEach(file -> steps.add("copy the damaged " + file + " to " + directory.kept()));
        if (salvage.damaged()) {
            steps.add("write the log again after seq " + salvage.sound().seq()
                    + ", with every intact transaction up to seq " + salvage.lastSeq());
        }
        best.sources().forEach(source -> steps.add("restore records from " + source));
        for (Salvage.Gap gap : salvage.gaps()) {
            long firstUnknown = Math.max(gap.firstSeq(), best.coveredUpTo() + 1);
            steps.add("record a gap at " + gap.describe()
                    + (firstUnknown > gap.lastSeq()
                            ? "; only history is lost there, and no record"
                            : "; what was written at " + new Salvage.Gap(firstUnknown, gap.lastSeq()).describe()
                                    + " is lost"));
        }
        if (steps.isEmpty() && Files.exists(directory.damageMark())) {
            steps.add("allow writes again, since no damage is left");
        }
        return steps;
    }

    private void carryOut(TailReplacement tail, Origin origin) throws IOException {
        if (formatDamaged) {
            keep(directory.format(), "format");
            directory.writeFormat(options.disk());
        }
        if (salvage.damaged()) {
            for (Path file : salvage.damagedFiles()) {
                keep(file, directory.path().relativize(file).toString().replace(File.separatorChar, '-'));
            }
            keep(directory.file(), directory.file().getFileName().toString());
            Forgotten.note(directory, options.disk(), salvage.lastSeq());
            try (NewSegment segment = tail.replaceAfter(salvage.sound())) {
                FrameFiller frames = new FrameFiller(segment::append, salvage.sound());
                Sandbox replayed = new Sandbox(stateUpTo(salvage.sound().seq()));
                LogRewrite rewrite = new LogRewrite(frames, origin, salvage, replayed);
                Salvage.walk(directory, options.disk(), start, witnessedSeq, rewrite);
                rewrite.finish(best.view(), options.clock());
                tail.install(segment);
            }
            if (damagedBase != null) {
                keep(damagedBase, damagedBase.getFileName().toString());
                Files.delete(damagedBase);
            }
            directory.access().createDirectory(directory.archive());
            Pieces.sweep(directory, options.disk());
            options.disk().syncDirectory(directory.path());
        }
        for (Path file : Checkpoints.files(directory)) {
            // After a rewrite every checkpoint goes, since it may hold a state that the new log never passes through.
            if (salvage.damaged() || damagedCheckpoints.contains(file)) {
                Files.delete(file);
            }
        }
        // Without these syncs a power loss could bring back a damaged checkpoint or the damage mark, and so stop writes
        // again after the repair had been reported.
        if (Files.exists(directory.checkpoints())) {
            options.disk().syncDirectory(directory.checkpoints());
        }
        Files.deleteIfExists(directory.damageMark());
        options.disk().syncDirectory(directory.path());
    }

    private void keep(Path file, String name) throws IOException {
        if (Files.exists(file)) {
            directory.keep(
                    options.disk(), file, name, "damaged", options.clock().instant());
        }
    }
}
