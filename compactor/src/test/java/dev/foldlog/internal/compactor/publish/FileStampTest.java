package dev.foldlog.internal.compactor.publish;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.foldlog.error.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileStampTest {
    @TempDir
    Path root;

    private Path file;
    private FileStamp stamp;

    @BeforeEach
    void stampAFile() throws IOException {
        file = Files.writeString(root.resolve("db.json"), "[1]");
        stamp = requireNonNull(FileStamp.of(file));
    }

    @Test
    void aChangeOfSizeAloneOrOfTimeAloneIsSeen() throws IOException {
        assertThat(FileStamp.unchanged(stamp, file)).isTrue();
        Files.setLastModifiedTime(file, FileTime.fromMillis(1000));
        assertThat(FileStamp.unchanged(stamp, file)).isFalse();
        Files.setLastModifiedTime(Files.writeString(file, "[12]"), stamp.modified());
        assertThat(FileStamp.unchanged(stamp, file)).isFalse();
    }

    @Test
    void aReplacementWithTheSameSizeAndTimeIsSeen() throws IOException {
        assumeTrue(stamp.key() != null);
        Path other = Files.setLastModifiedTime(Files.writeString(root.resolve("other"), "[2]"), stamp.modified());
        Files.move(other, file, StandardCopyOption.REPLACE_EXISTING);
        assertThat(FileStamp.unchanged(stamp, file)).isFalse();
        assertThat(requireNonNull(FileStamp.of(file)).fingerprint()).isNotEqualTo(stamp.fingerprint());
    }

    @Test
    void aChmodChangesTheRightsButNotTheVersion() throws IOException {
        assumeTrue(file.getFileSystem().supportedFileAttributeViews().contains("unix"));
        Files.setAttribute(file, "unix:mode", 0700);
        assertThat(FileStamp.unchanged(stamp, file)).isTrue();
        assertThat(requireNonNull(FileStamp.of(file)).rights().sameAs(stamp.rights()))
                .isFalse();
    }

    @Test
    void aMissingFileIsUnchangedOnlyIfItWasMissingBefore() throws IOException {
        assertThat(FileStamp.unchanged(null, file)).isFalse();
        Files.delete(file);
        assertThat(FileStamp.unchanged(stamp, file)).isFalse();
        assertThat(FileStamp.unchanged(null, file)).isTrue();
    }

    @Test
    void aDirectoryIsRefused() {
        assertThatThrownBy(() -> FileStamp.of(root))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("is a directory");
    }
}
