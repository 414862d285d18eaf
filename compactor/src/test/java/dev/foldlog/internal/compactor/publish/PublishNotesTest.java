package dev.foldlog.internal.compactor.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.base.bytes.Digests;
import dev.foldlog.internal.log.disk.Access;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.internal.log.disk.StoreDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PublishNotesTest {
    private final Disk disk = new Disk();

    @TempDir
    Path root;

    private StoreDirectory directory;

    @BeforeEach
    void makeDirectory() throws IOException {
        directory = StoreDirectory.beside(root.resolve("db.json"));
        Files.createDirectory(directory.path());
    }

    @Test
    void whileAPublishIsUnderWayBothVersionsAreKnownAndAfterItOnlyTheNew() throws IOException {
        finish(begin(1));
        PublishNotes.Note second = begin(2);
        assertThat(notes().explain(digest(1))).isNotNull();
        assertThat(notes().explain(digest(2))).isNotNull();
        assertThat(notes().publishedSeq()).isEqualTo(1);
        assertThat(notes().highestSeq()).isEqualTo(2);

        finish(second);
        assertThat(notes().explain(digest(1))).isNull();
        assertThat(notes().publishedSeq()).isEqualTo(2);
    }

    @Test
    void anEditThatWasPartlyHeldBackIsKnownButShowsNoSeq() throws IOException {
        finish(begin(1));
        assertThat(notes().shows(1)).isTrue();
        notes().tookIn(disk, Access.DEFAULT, 1, false, digest(2), 0, 0);
        assertThat(notes().explain(digest(2))).isNotNull();
        assertThat(notes().shows(1)).isFalse();
        assertThat(requireNonNull(notes().lastPublished()).digest()).isEqualTo(digest(1));
    }

    @Test
    void aTornNoteIsSkippedAndTheOthersAreRead() throws IOException {
        finish(begin(1));
        finish(begin(2));
        byte[] bytes = Files.readAllBytes(directory.published());
        bytes[bytes.length - 1] ^= 1;
        Files.write(directory.published(), bytes);
        assertThat(notes().newestFirst()).extracting(PublishNotes.Note::seq).containsExactly(1L);
    }

    @Test
    void aFullRingDropsItsOldestNotes() throws IOException {
        PublishNotes writing = notes();
        for (int seq = 1; seq <= 1030; seq++) {
            writing.tookIn(disk, Access.DEFAULT, seq, true, digest(seq), 0, 0);
        }
        assertThat(notes().newestFirst())
                .extracting(PublishNotes.Note::seq)
                .hasSize(1024)
                .startsWith(1030L)
                .endsWith(7L);
    }

    private PublishNotes notes() {
        return PublishNotes.read(directory);
    }

    private PublishNotes.Note begin(int seq) throws IOException {
        FileStamp stamp = new FileStamp(null, seq, FileTime.fromMillis(seq));
        return notes().begin(disk, Access.DEFAULT, seq, new FileVersion(stamp, digest(seq)), 0);
    }

    private void finish(PublishNotes.Note note) throws IOException {
        notes().finish(disk, note, 0, Duration.ofSeconds(1));
    }

    private static byte[] digest(int version) {
        return Digests.sha256().digest(Integer.toString(version).getBytes(UTF_8));
    }
}
