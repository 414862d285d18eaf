package dev.foldlog.internal.projector.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.log.LogCreation;
import dev.foldlog.internal.log.LogCursor;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.LogWriter;
import dev.foldlog.internal.log.archive.Pieces;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.Flush;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.maintenance.Archives;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.log.segment.Bookmark;
import dev.foldlog.internal.log.transaction.EncodedTransaction;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.log.transaction.TransactionEncoder;
import dev.foldlog.internal.projector.checkpoint.Checkpoint;
import dev.foldlog.internal.projector.entry.Layer;
import dev.foldlog.internal.projector.entry.Position;
import dev.foldlog.internal.projector.range.RangeLayer;
import dev.foldlog.internal.projector.state.MapReplay.Write;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;

/** A range of the log that is folded at once gives the same state as its events folded one by one. */
class LeapTest {
    private Path directory;

    @BeforeTry
    void makeDirectory() throws IOException {
        directory = Files.createTempDirectory("leap");
    }

    @AfterTry
    void deleteDirectory() throws IOException {
        Disk.deleteTree(directory);
    }

    @Provide
    Arbitrary<List<List<Write>>> logs() {
        return MapReplay.logs().filter(log -> log.size() > 2);
    }

    /** The sizes of a window and of a stretch follow that of a segment, so small ones meet their boundaries. */
    @Property(tries = 60, seed = "1")
    void aRangeOnTopOfAnyStateGivesTheRecordsOfAPlainReplay(
            @ForAll("logs") List<List<Write>> log,
            @ForAll @IntRange(min = 1, max = 6) int start,
            @ForAll @IntRange(min = 1, max = 3) int scale)
            throws IOException {
        LogReader reader = write("db", log, 1L << (7 * scale - 7));
        int startSeq = Math.min(start, log.size() - 1);
        State below = new State(List.of());
        for (int seq = 1; seq <= startSeq; seq++) {
            below.fold(seq, MapReplay.events(log.get(seq - 1)));
        }

        try (RangeLayer range = RangeLayer.read(
                reader, after(reader, startSeq), log.size(), (name, key) -> below.positionOf(name, key, startSeq))) {
            List<Layer> layers = below.layers(startSeq);
            Checkpoint lower = Spill.inHeap(layers, 1, after(reader, startSeq));
            Checkpoint upper = Spill.inHeap(List.of(range), startSeq + 1, range.last());
            layers.add(range);
            Checkpoint merged = Spill.inHeap(layers, 1, range.last());

            MapReplay model = new MapReplay(log, log.size());
            model.assertSameAs(new FoldedState(new State(List.of(lower, upper)), log.size()));
            model.assertSameAs(new FoldedState(new State(List.of(merged)), log.size()));
            assertThat(range.growth("/a")).isEqualTo(upper.growth("/a"));
        }
    }

    @Property(tries = 30, seed = "2")
    void aReplayThatLeapsIsRightAtEachSeqThatItIsAskedFor(
            @ForAll("logs") List<List<Write>> log, @ForAll @IntRange(min = 2, max = 9) int stride) throws IOException {
        try (Replay replay = Replay.fromLogAlone(write("db", log, 256))) {
            for (int seq = log.size() % stride; seq <= log.size(); seq += stride) {
                new MapReplay(log, seq).assertSameAs(replay.advanceTo(seq));
            }
        }
    }

    /** Enough keys to grow the table, fill several pages and need more than one digit of the sort. */
    @Example
    void manyKeysThatAreWrittenInNoOrderKeepTheirPlaces() throws IOException {
        Random random = new Random(3);
        List<List<Write>> log = Stream.generate(() -> Stream.generate(() -> new Write(
                                MapReplay.COLLECTIONS.get(random.nextInt(2)),
                                "a longer key " + random.nextInt(3000),
                                random.nextInt(100) - 20))
                        .limit(400)
                        .toList())
                .limit(50)
                .toList();

        try (Replay replay = Replay.fromLogAlone(write("db", log, 1024))) {
            new MapReplay(log, 20).assertSameAs(replay.advanceTo(20));
            FoldedState end = replay.advanceTo(50);
            new MapReplay(log, 50).assertSameAs(end);
            assertThat(end.state().baseSeq()).as("the seq that was leapt to").isEqualTo(50);
        }
    }

    @Example
    void valuesAreNotTakenFromALogThatWasRewrittenAfterItsKeysWereRead() throws IOException {
        LogReader reader =
                write("db", List.of(List.of(new Write("/a", "k0", 1)), List.of(new Write("/a", "k1", 2))), 64);
        Archives archives = new Archives(reader);
        archives.archiveAll();

        try (RangeLayer range = RangeLayer.read(reader, after(reader, 1), 2, (name, key) -> Position.NONE)) {
            archives.rewrite(
                    Pieces.list(reader.directory()).live().get(0),
                    frame -> frame.edited((seq, from, to) -> TransactionEncoder.erase(
                            frame.array(), from, to, seq == 2 ? Map.of(0, new byte[0]) : Map.of())));

            assertThatThrownBy(() -> range.scan("/a", 0).next()).isInstanceOf(NotFoundException.class);
        }
    }

    private static Bookmark after(LogReader log, long seq) {
        try (LogCursor cursor = log.cursorAfter(0)) {
            cursor.skipTo(seq);
            return cursor.bookmark();
        }
    }

    /** Writes each transaction as a frame of its own, and returns a reader that has the given size of segment. */
    private LogReader write(String name, List<List<Write>> log, long segmentBytes) {
        StoreDirectory store = StoreDirectory.beside(directory.resolve(name));
        LogCreation.create(store, options(LogOptions.SEGMENT_BYTES), first -> first.accept(encoded(log.get(0))));
        try (LogWriter writer = new LogReader(store, options(LogOptions.SEGMENT_BYTES), () -> 0).openWriter()) {
            log.stream()
                    .skip(1)
                    .forEach(events -> writer.awaitDurable(writer.append(frame -> frame.add(encoded(events)))));
        }
        return new LogReader(store, options(segmentBytes), () -> 0);
    }

    private static EncodedTransaction encoded(List<Write> transaction) {
        return TransactionEncoder.encode(Origin.here(), MapReplay.events(transaction));
    }

    private static LogOptions options(long segmentBytes) {
        Disk unsynced = new Disk() {
            @Override
            public void sync(Path file, Flush flush) {}

            @Override
            public void syncDirectory(Path path) {}
        };
        return new LogOptions(
                true,
                LogOptions.TIMEOUT,
                segmentBytes,
                unsynced,
                Clock.systemUTC(),
                warning -> {},
                LogOptions.Progress.NONE);
    }
}
