package dev.foldlog.internal.log.segment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.transaction.Tip;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class ZerosTest {
    private static final int START = 66_000;
    private static final int PREAMBLE_BYTES = 68 << 10;

    @Property(tries = 30, seed = "20270104")
    void everyFrameAndTheWordAfterItLieInWholePagesThatWereWrittenOnce(
            @ForAll @Size(max = 60) List<@IntRange(min = 100, max = 400_000) Integer> lengths, @ForAll boolean durable)
            throws IOException {
        Path path = Files.createTempFile("zeros", "");
        long[] writtenTo = {PREAMBLE_BYTES};
        Disk recording = new Disk() {
            @Override
            public void write(Path file, RandomAccessFile descriptor, byte[] bytes, int from, int length)
                    throws IOException {
                assertThat(descriptor.getFilePointer()).isEqualTo(writtenTo[0]);
                assertThat(length % Zeros.PAGE_BYTES).isZero();
                writtenTo[0] += length;
                descriptor.seek(writtenTo[0]);
            }
        };
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            Zeros zeros = new Zeros(recording, path, file);
            long end = START;
            for (int length : lengths) {
                Bookmark last = new Bookmark(Tip.EMPTY, new SegmentId(1, 1), 0, end);
                long zeroedTo = zeros.makeRoom(new SegmentEnd(last, writtenTo[0], 0), length, durable);
                end = SegmentReader.aligned(end + length + 4L * ((length - 1) / SegmentReader.DOCUMENT_BYTES + 1));

                assertThat(zeroedTo).isEqualTo(writtenTo[0]).isBetween(end + Integer.BYTES, end + (2 << 20));
            }
        } finally {
            Files.delete(path);
        }
    }
}
