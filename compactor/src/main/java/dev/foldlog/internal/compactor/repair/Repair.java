package dev.foldlog.internal.compactor.repair;

import static java.util.Objects.requireNonNull;

import dev.foldlog.error.DamagedException;
import dev.foldlog.error.StoreIoException;
import dev.foldlog.internal.compactor.intake.Forgotten;
import dev.foldlog.internal.compactor.publish.Witnesses;
import dev.foldlog.internal.log.Salvage;
import dev.foldlog.internal.log.TailReplacement;
import dev.foldlog.internal.log.Upgrade;
import dev.foldlog.internal.log.archive.Pieces;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.frame.FrameFiller;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.log.segment.NewSegment;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Chain;
import dev.foldlog.internal.log.transaction.EncodedTransaction;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.log.transaction.Tip;
import dev.foldlog.internal.log.transaction.TransactionDecoder;
import dev.foldlog.internal.log.transaction.TransactionEncoder;
import dev.foldlog.internal.projector.checkpoint.Checkpoint;
import dev.foldlog.internal.projector.checkpoint.Checkpoints;
import dev.foldlog.internal.projector.checkpoint.DamagedCheckpointException;
import dev.foldlog.internal.projector.state.BaseLayer;
import dev.foldlog.internal.projector.state.Batches;
import dev.foldlog.internal.projector.state.Sandbox;
import dev.foldlog.internal.projector.state.StateDifference;
import dev.foldlog.internal.writer.queue.QueueRepair;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the log from its first damage on. Intact transactions keep their seqs, an empty one stands for each that was
 * lost, and last comes what the checkpoints and the file know beyond them. One rename commits all of it; until then
 * nothing has changed but that copies are in {@code kept/}.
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
        this.witnessedSeq = Witnesses.highestSeq(directory);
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

    /** Returns what {@link #run} would do, a line a step, and nothing for a sound store. It writes nothing. */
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
        try (TailReplacement surgery = new TailReplacement(directory, options)) {
            Repair repair = new Repair(directory, options);
            List<String> steps = repair.steps();
            repair.mend(surgery, origin);
            return steps;
        } catch (IOException e) {
            throw new StoreIoException("repair " + directory.path(), e);
        } catch (UncheckedIOException e) {
            throw new StoreIoException("repair " + directory.path(), requireNonNull(e.getCause()));
        }
    }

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

    private void mend(TailReplacement surgery, Origin origin) throws IOException {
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
            try (NewSegment segment = surgery.replaceAfter(salvage.sound())) {
                rewrite(new FrameFiller(segment::append, salvage.sound()), origin);
                surgery.install(segment);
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
            // They hold states that the new log does not pass through.
            if (salvage.damaged() || damagedCheckpoints.contains(file)) {
                Files.delete(file);
            }
        }
        // Otherwise a power loss could bring the damage back, and stop writes again after the repair was reported.
        if (Files.exists(directory.checkpoints())) {
            options.disk().syncDirectory(directory.checkpoints());
        }
        Files.deleteIfExists(directory.damageMark());
        options.disk().syncDirectory(directory.path());
    }

    private void rewrite(FrameFiller log, Origin origin) throws IOException {
        long soundSeq = salvage.sound().seq();
        Sandbox replayed = new Sandbox(stateUpTo(soundSeq));
        TransactionDecoder decoder = new TransactionDecoder();
        Chain chain = new Chain();
        Salvage.walk(directory, options.disk(), start, witnessedSeq, new Salvage.Visitor() {
            @Override
            public void intact(Frame frame) {
                frame.forEachBody((seq, timeMillis, from, to) -> {
                    if (seq > replayed.view().seq()) {
                        List<Event> events = decoder.decode(seq, timeMillis, frame.array(), from, to)
                                .events();
                        replayed.add(events);
                        if (seq > soundSeq) {
                            log.add(
                                    new EncodedTransaction(
                                            Arrays.copyOfRange(frame.array(), from, to),
                                            chain.summarize(frame.array(), from, to),
                                            events.stream()
                                                    .anyMatch(event ->
                                                            event.collection().equals(Event.LAYOUT))),
                                    timeMillis);
                        }
                    }
                });
            }

            @Override
            public void lost(Salvage.Gap gap) {
                for (long seq = gap.firstSeq(); seq <= gap.lastSeq(); seq++) {
                    log.add(
                            TransactionEncoder.encode(origin, seq == gap.firstSeq() ? List.of(gap.event()) : List.of()),
                            0);
                    replayed.add(List.of());
                }
            }
        });
        Batches restored = new Batches(events -> {
            log.add(TransactionEncoder.encode(origin, events), options.clock().millis());
            replayed.add(events);
        });
        Set<String> collections = replayed.view().collections();
        collections.addAll(best.view().collections());
        StateDifference.between(replayed.view(), best.view(), collections, Cause.REPAIR, restored);
        restored.flush();
        QueueRepair.events(Cause.REPAIR, replayed.view(), best.view(), this::isLost)
                .forEach(restored::add);
        restored.flush();
        log.flush();
    }

    private boolean isLost(long seq) {
        return salvage.gaps().stream().anyMatch(gap -> gap.firstSeq() <= seq && seq <= gap.lastSeq());
    }

    private void keep(Path file, String name) throws IOException {
        if (Files.exists(file)) {
            directory.keep(
                    options.disk(), file, name, "damaged", options.clock().instant());
        }
    }
}
