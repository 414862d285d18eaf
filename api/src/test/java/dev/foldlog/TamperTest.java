package dev.foldlog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.DamagedException;
import dev.foldlog.internal.log.LogCursor;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.archive.Pieces;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.frame.FrameFiller;
import dev.foldlog.internal.log.maintenance.Archives;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.log.segment.NewSegment;
import dev.foldlog.internal.log.transaction.Chain;
import dev.foldlog.internal.log.transaction.EncodedTransaction;
import dev.foldlog.internal.log.transaction.Tip;
import dev.foldlog.internal.log.transaction.TransactionEncoder;
import dev.foldlog.internal.projector.history.History;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A forger with write access, who knows the format and fixes up every checksum and hash. */
class TamperTest {
    @TempDir
    Path directory;

    private Path file;
    private String anchor;

    /** One transaction as the forger handles it. */
    record Stored(long timeMillis, byte[] body) {
        Stored replacing(String old, String forged) {
            return new Stored(
                    timeMillis,
                    new String(body, ISO_8859_1).replace(old, forged).getBytes(ISO_8859_1));
        }
    }

    @BeforeEach
    void writeHistory() {
        file = directory.resolve("ledger.json");
        try (Store store =
                Store.open(file, StoreOptions.defaults().actor("alice").segmentBytes(66_300))) {
            IntStream.rangeClosed(2, 9)
                    .forEach(seq -> store.collection("", String.class).put("k" + seq, "pay-" + seq));
            anchor = store.anchor();
        }
    }

    static Stream<Named<Consumer<List<Stored>>>> forgeries() {
        return Stream.of(
                Named.of("a changed value", log -> log.set(4, log.get(4).replacing("pay-5", "pay-0"))),
                Named.of("a changed actor", log -> log.set(4, log.get(4).replacing("alice", "other"))),
                Named.of("a changed time", log -> log.set(8, new Stored(log.get(8).timeMillis + 1, log.get(8).body))),
                Named.of("a removal", log -> log.remove(4)),
                Named.of("an insertion", log -> log.add(4, log.get(3))),
                Named.of("a swap", log -> Collections.swap(log, 3, 4)),
                Named.of("a cut tail", log -> log.subList(6, 9).clear()),
                Named.of(
                        "a whole new history",
                        log -> log.replaceAll(
                                stored -> stored.replacing("alice", "other").replacing("pay-", "fee-"))));
    }

    @ParameterizedTest
    @MethodSource("forgeries")
    void aPerfectForgeryIsCaughtOnlyByAnAnchor(Consumer<List<Stored>> forgery) throws IOException {
        try (Store forged = forge(forgery)) {
            forged.verify();
            assertThatThrownBy(() -> forged.verify(anchor))
                    .isInstanceOf(DamagedException.class)
                    .hasMessageContaining("anchor at seq 9");
        }
    }

    @Test
    void aTrueCopyPassesAndAnchorsNarrowAForgeryDown() throws IOException {
        try (Store copy = forge(log -> {})) {
            assertThat(copy.verify(anchor).anchor()).isEqualTo(anchor);
        }
        History history =
                new History(new LogReader(Stores.directory(file), LogOptions.defaults(warning -> {}), () -> 0));
        try (Store forged = forge(log -> log.set(4, log.get(4).replacing("pay-5", "pay-0")))) {
            assertThatThrownBy(() -> forged.verify(
                            history.tipAt(4).anchor(), history.tipAt(5).anchor(), anchor))
                    .hasMessageContaining("first bad seq is 5");
        }
    }

    @Test
    void aValueBlankedWithoutAnErasureFailsAlthoughTheAnchorHolds() throws IOException {
        try (Store forged = forge(log -> log.set(
                4,
                new Stored(
                        log.get(4).timeMillis,
                        TransactionEncoder.erase(
                                log.get(4).body, 0, log.get(4).body.length, Map.of(0, new byte[0])))))) {
            assertThat(forged.anchor()).isEqualTo(anchor);
            assertThatThrownBy(forged::verify)
                    .isInstanceOf(DamagedException.class)
                    .hasMessageContaining("seq 5 is blanked");
        }
    }

    @Test
    void aSegmentMissingFromTheMiddleIsCaughtWithoutAnAnchor() throws IOException {
        Disk.deleteTree(Disk.list(Stores.directory(file).log()).get(1));
        assertThatThrownBy(() -> Stores.verify(file))
                .isInstanceOf(DamagedException.class)
                .hasMessageContaining("missing at seq");
    }

    @Test
    void aChangedValueWithOnlyItsChecksumFixedIsCaughtWithoutAnAnchor() throws IOException {
        try (Store store = Store.open(file)) {
            store.archive();
        }
        StoreDirectory store = Stores.directory(file);
        new Archives(new LogReader(store, LogOptions.defaults(warning -> {}), () -> 0))
                .rewrite(
                        Pieces.list(store).live().get(0),
                        frame -> frame.edited(
                                (seq, from, to) -> new Stored(0, Arrays.copyOfRange(frame.array(), from, to))
                                        .replacing("pay-5", "pay-0")
                                        .body));
        assertThatThrownBy(() -> Stores.verify(file))
                .isInstanceOf(DamagedException.class)
                .hasMessageContaining("breaks at seq 5");
    }

    private Store forge(Consumer<List<Stored>> forgery) throws IOException {
        List<Stored> log = new ArrayList<>();
        try (LogCursor cursor =
                new LogReader(Stores.directory(file), LogOptions.defaults(warning -> {}), () -> 0).cursorAfter(0)) {
            while (cursor.seq() < 9) {
                Frame frame = cursor.next();
                frame.forEachBody((seq, timeMillis, from, to) ->
                        log.add(new Stored(timeMillis, Arrays.copyOfRange(frame.array(), from, to))));
            }
        }
        forgery.accept(log);
        StoreDirectory forged =
                Stores.directory(Files.createTempDirectory(directory, "forged").resolve("ledger.json"));
        Files.createDirectories(forged.log());
        forged.writeFormat(new Disk());
        try (NewSegment segment = new NewSegment(new Disk(), forged.log(), 1, Tip.EMPTY)) {
            FrameFiller frames = new FrameFiller(segment::append, Tip.EMPTY);
            log.forEach(stored -> frames.add(
                    new EncodedTransaction(
                            stored.body, new Chain().summarize(stored.body, 0, stored.body.length), false),
                    stored.timeMillis));
            frames.flush();
            segment.install();
        }
        return Store.openReadOnly(forged.path());
    }
}
