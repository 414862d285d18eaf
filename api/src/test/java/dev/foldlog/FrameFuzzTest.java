package dev.foldlog;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.error.DamagedException;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.base.bytes.LittleEndian;
import dev.foldlog.internal.log.frame.Frame;
import dev.foldlog.internal.log.segment.SegmentId;
import dev.foldlog.internal.log.segment.SegmentReader;
import dev.foldlog.internal.log.transaction.Chain;
import dev.foldlog.internal.log.transaction.Tip;
import dev.foldlog.internal.log.transaction.TransactionDecoder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

@Tag("fuzz")
class FrameFuzzTest {
    private static final SegmentId SEGMENT = new SegmentId(1, 1);

    @TempDir
    static Path log;

    /**
     * The input goes in once as it is, and once as a frame with a true length and checksum, which no fuzzer would find.
     */
    @com.code_intelligence.jazzer.junit.FuzzTest(maxDuration = "2m")
    void theReaderNeverCrashesOrHangs(byte[] input) throws IOException {
        byte[] bytes = requireNonNullElse(input, new byte[0]);
        byte[] frame = Arrays.copyOf(bytes, Math.max(bytes.length, Frame.HEADER_BYTES) + 3 & ~3);
        LittleEndian.setInt(frame, 4, frame.length);
        LittleEndian.setInt(frame, 0, Digests.crc(frame, 4, frame.length));
        Files.createDirectories(SEGMENT.directory(log));
        Files.write(
                SEGMENT.file(log),
                new ByteSink(64).putInt(frame.length).put(frame).put(bytes).copy());
        try (SegmentReader reader = new SegmentReader(log, SEGMENT)) {
            for (Frame found = reader.next(); found != null; found = reader.search()) {
                assertThat(found.intact()).isTrue();
                found.forEachTransaction(new TransactionDecoder(), 0, transaction -> {});
                found.recompute(new Chain(), Tip.EMPTY);
            }
        } catch (DamagedException refused) {
            assertThat(refused).hasMessageContaining("seq");
        }
    }
}
