package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileAccessTest {
    @TempDir
    Path directory;

    private Path file;

    @BeforeEach
    void createFile() throws IOException {
        file = Files.writeString(directory.resolve("db.json"), "{}");
        chmod("rw-------");
    }

    private void chmod(String mode) throws IOException {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
    }

    private static void setfacl(String option, String entries, Path path) {
        Programs.require("setfacl");
        Programs.requirePermitted("setfacl", option, entries, path.toString());
    }

    private static String acl(Path path) throws IOException {
        return Programs.output("getfacl", "-cnpa", path);
    }

    private static void putAndPublish(Store store, int value) {
        store.collection("", Integer.class).put("k", value);
        store.publish();
    }

    private List<Path> filesOfTheLog() throws IOException {
        return Stores.filesUnder(Stores.directory(file).path()).stream()
                .filter(path -> !path.endsWith("append.lock"))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theFileAndItsLogKeepAnAclAndGiveTheGroupNothing(boolean setAfterAdoption) throws IOException {
        if (setAfterAdoption) {
            Store.open(file).close();
        }
        setfacl("-m", "u:4321:rw", file);
        String before = acl(file);
        try (Store store = Store.open(file, Stores.QUIET.noPublish())) {
            putAndPublish(store, 1);
            store.archive();
            putAndPublish(store, 2);
            store.backup(directory.resolve("backup"));
        }

        assertThat(acl(file)).isEqualTo(before);
        assertThat(acl(directory.resolve("backup"))).isEqualTo(before);
        for (Path each : filesOfTheLog()) {
            assertThat(acl(each)).as("%s", each).contains("user:4321:rw", "group::---", "mask::rw-", "other::---");
            assertThat(acl(each.getParent()))
                    .as("above %s", each)
                    .contains("user:4321:rwx\n", "group::---", "mask::rwx");
        }
    }

    @Test
    void anEntryThatIsRemovedStaysRemoved() throws IOException {
        setfacl("-m", "u:4321:rw,u:4322:rw", file);
        try (Store store = Store.open(file, Stores.QUIET.noPublish())) {
            putAndPublish(store, 1);
            setfacl("-x", "u:4322", file);
            putAndPublish(store, 2);
        }

        assertThat(acl(file)).contains("4321").doesNotContain("4322");
        for (Path each : filesOfTheLog()) {
            assertThat(acl(each)).as("%s", each).doesNotContain("4322");
        }
    }

    @Test
    void theDirectorysDefaultAclDoesNotOpenAFileThatHasNone() throws IOException {
        chmod("rw-r-----");
        setfacl("-m", "d:u:4321:rwx", directory);
        try (Store store = Store.open(file, Stores.QUIET.noPublish())) {
            putAndPublish(store, 1);
        }

        assertThat(acl(file) + acl(Stores.directory(file).path()) + acl(Stores.newestSegment(file)))
                .doesNotContain("4321");
    }

    @Test
    void publishingAgainDoesNotCopyTheFileForItsAcl() throws IOException {
        try (Store store = Store.open(file, Stores.QUIET.noPublish())) {
            putAndPublish(store, 1);
            Path template = Stores.directory(file).path().resolve("access");
            Path first = Files.createLink(directory.resolve("first"), template);
            putAndPublish(store, 2);

            assertThat(Files.isSameFile(first, template)).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWriteAfterAChmodIsNotReadableToOthersEvenWithoutAPublish(boolean whileOpen) throws IOException {
        chmod("rw-r--r--");
        Store.open(file).close();
        if (!whileOpen) {
            chmod("rw-------");
        }
        try (Store store = Store.open(file, Stores.QUIET.noPublish())) {
            if (whileOpen) {
                store.collection("", Integer.class).put("k", 1);
                chmod("rw-------");
            }
            store.collection("", Integer.class).put("k", 2);

            assertThat(PosixFilePermissions.toString(
                            Files.getPosixFilePermissions(Stores.directory(file).path())))
                    .isEqualTo("rwx------");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(Stores.newestSegment(file))))
                    .isEqualTo("rw-------");
        }
    }

    @Test
    void partingTheFileFromItsHardLinksIsSaidOnce() throws IOException {
        List<String> warnings = new CopyOnWriteArrayList<>();
        for (int round = 0; round < 3; round++) {
            if (round > 0) {
                Files.createLink(directory.resolve("link" + round), file);
            }
            try (Store store = Store.open(file, StoreOptions.defaults().onWarning(warnings::add))) {
                putAndPublish(store, round);
            }
            assertThat(warnings).hasSize(Math.min(round, 1));
        }
        assertThat(warnings.get(0)).contains("hard links");
    }
}
