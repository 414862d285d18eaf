package dev.foldlog.internal.log.segment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.log.LogCreation;
import dev.foldlog.internal.log.LogReader;
import dev.foldlog.internal.log.LogWriter;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.EncodedTransaction;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.log.transaction.Origin;
import dev.foldlog.internal.log.transaction.TransactionEncoder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StockTailerTest {
    @Test
    void chroniclesOwnTailerReadsEveryFrame(@TempDir Path directory) throws IOException {
        StoreDirectory store = StoreDirectory.beside(directory.resolve("db.json"));
        LogOptions options = LogOptions.defaults(warning -> {});
        LogCreation.create(store, options, log -> log.accept(put(10)));
        try (LogWriter log = new LogReader(store, options, () -> 0).openWriter()) {
            for (int i = 0; i < 2000; i++) {
                int bytes = i == 500 ? 3_000_000 : i;
                log.append(frame -> frame.add(put(bytes + 1)));
            }
        }

        List<Long> seqs = new ArrayList<>();
        try (ChronicleQueue queue = SingleChronicleQueueBuilder.binary(
                        SegmentId.listLive(store.log()).get(0).directory(store.log()))
                .build()) {
            ExcerptTailer tailer = queue.createTailer();
            ByteSink frame = new ByteSink(64);
            while (tailer.readBytes(document -> frame.put(document.toByteArray()))) {
                if (frame.size() == Frame.claimedLength(frame.array(), 0)) {
                    Frame whole = new Frame(frame.array(), frame.size());
                    assertThat(whole.intact()).isTrue();
                    seqs.add(whole.lastSeq());
                    frame.truncate(0);
                }
            }
        }
        assertThat(seqs).isEqualTo(LongStream.rangeClosed(0, 2001).boxed().toList());
    }

    private static EncodedTransaction put(int valueBytes) {
        return TransactionEncoder.encode(
                Origin.here(),
                List.of(Event.put(Cause.PUT, "", "k", "1".repeat(valueBytes).getBytes(UTF_8))));
    }
}
