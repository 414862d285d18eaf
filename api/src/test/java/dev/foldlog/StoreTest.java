package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.log.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class StoreTest extends StoreContract {
    @Override
    Store open(Path path, StoreOptions options) {
        return Store.open(path, options);
    }

    @Test
    void aFileThatIsNotJsonIsRefusedWithItsPlaceAndLeftAlone() throws IOException {
        Files.writeString(file, "{\n  \"a\": tru\n}");
        assertThatThrownBy(() -> Store.open(file))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("line 2, column 8");
        assertThat(Disk.list(directory)).containsExactly(file);
    }

    @Test
    void aReaderCreatesNothing() throws IOException {
        Files.write(file, Stores.json("{'a':1}"));
        try (Store store = Store.openReadOnly(file)) {
            assertThat(store.collection("", Integer.class).get("a")).hasValue(1);
        }
        assertThat(Disk.list(directory)).containsExactly(file);
    }

    @Test
    void aNewStoreTakesUnderTwoMegabytesAndANewerFormatIsRefused() throws IOException {
        Store.open(file).close();
        assertThat(Stores.filesUnder(directory).stream()
                        .mapToLong(path -> path.toFile().length())
                        .sum())
                .isLessThan(2_000_000);
        Files.writeString(Stores.directory(file).format(), "foldlog 99\n");
        assertThatThrownBy(() -> Store.open(file))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("upgrade foldlog");
    }
}
