package dev.foldlog.internal.compactor.git;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.foldlog.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkTreeTest {
    /** File times move in ticks, so {@code tick} parts two steps that a person would never make within one. */
    private static final String PRELUDE = """
        export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_EDITOR=true
        export GIT_AUTHOR_NAME=a GIT_AUTHOR_EMAIL=a@example.org GIT_COMMITTER_NAME=a GIT_COMMITTER_EMAIL=a@example.org
        unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
        cd "$0"; f='data/my db.json'
        tick() { sleep 0.03; }
        save() { tick; echo "$1" >"$f"; tick; }
        """;

    /** The branch "other" is one commit ahead of main, and "rival" conflicts with it. */
    private static final String HISTORY = """
        mkdir data; seq 100 | while read n; do echo $n >data/file$n; done
        echo 1 >"$f"; git add .; git commit -m one
        git checkout -b rival; echo 30 >"$f"; git commit -am rival
        git checkout -b other main; echo 200 >"$f"; git commit -am other
        git checkout main
        """;

    @TempDir
    Path root;

    private Path file;

    @BeforeEach
    void requireGit() {
        Programs.require("git");
        file = root.resolve("data/my db.json");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "git switch other",
                "git checkout other; tick; git status",
                "git checkout other -- \"$f\"",
                "save 5; git reset --hard",
                "save 5; git restore \"$f\"",
                "git restore --source=other --staged --worktree \"$f\"",
                "save 5; git stash",
                "save 5; git stash; git stash pop",
                "save 5; git stash; git gc; git stash apply; tick; git status",
                "save 5; git add .; git stash; git stash pop --index",
                "git merge other",
                "git pull . other",
                "git rebase other",
                "git switch rival; git merge other || true",
                "save 5; git add .",
                "echo 5 >new; tick; mv new \"$f\"; git commit -am five"
            })
    void whatGitWroteOrStagedIsRecognisedUntilTheNextSave(String commands) throws IOException {
        create("git init -b main");
        run(commands);
        assertThat(wrote()).isTrue();
        run("save \"$(cat \"$f\")\"");
        assertThat(wrote()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "save 1",
                "save 200; git status",
                "echo 1 >new; tick; mv new \"$f\"; git status",
                "save 5; git stash; git stash pop; save 6; save 5; touch data/file1; git status",
                "save 5; git add .; git reset; save 5; touch data/file1; git status",
                "echo 0 >data/file1; git stash; save 200; git stash pop"
            })
    void aProgramsSaveDoesNotPassForGits(String commands) throws IOException {
        create("git init -b main");
        run("tick; " + commands);
        assertThat(wrote()).isFalse();
    }

    @Test
    void theCommittedBytesSavedInPlaceDoNotPassAfterAStatus() throws IOException {
        create("git init -b main");
        run("sleep 1.1; save 1; git status");
        BasicFileAttributes saved = Files.readAttributes(file, BasicFileAttributes.class);
        assumeTrue(saved.creationTime().compareTo(saved.lastModifiedTime()) < 0, "creation times are not known here");
        assertThat(wrote()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "git init -b main --object-format=sha256",
                "git init -b main; git config index.version 4",
                "git init -b main; echo >a; git add a; git update-index --skip-worktree a",
                "git init -b main; git config core.splitIndex true",
                "git init -b main --object-format=sha256; git config core.splitIndex true; git config index.version 4",
                "git init -b main; git config core.autocrlf true",
                "git init -b main --separate-git-dir=.elsewhere; echo .elsewhere >.gitignore"
            })
    void everyKindOfIndexIsRead(String init) throws IOException {
        create(init);
        run("git switch other");
        assertThat(wrote()).isTrue();
        run("echo 0 >data/file1; git stash; save 5; git stash pop");
        assertThat(wrote()).isFalse();
        run("git stash; git stash pop");
        assertThat(wrote()).isTrue();
    }

    @Test
    void aLinkedWorkTreeHasItsOwnIndex() throws IOException {
        create("git init -b main --object-format=sha256");
        run("git worktree add linked other");
        file = root.resolve("linked/data/my db.json");
        assertThat(wrote()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"merge", "cherry-pick", "revert", "rebase", "rebase --apply", "-c core.commentChar=% merge"})
    void aConflictCountsFromItsStartToItsEnd(String command) throws IOException {
        create("git init -b main");
        long before = System.currentTimeMillis();
        run("git switch rival; tick; git " + command + " other || true; tick");
        assertThat(tree().conflictedSince(before)).isTrue();
        assertThat(tree().conflictedSince(System.currentTimeMillis())).isFalse();
        assertThat(requireNonNull(WorkTree.around(root.resolve("my db.json"))).conflictedSince(before))
                .isFalse();
        run("save 7; git add .; git " + command.replace(" --apply", "") + " --continue");
        assertThat(tree().conflictedSince(before)).isFalse();
    }

    @Test
    void onlyAYoungIndexLockMeansBusy() throws IOException {
        run("git init");
        assertThat(tree().isBusy()).isFalse();
        Path lock = Files.createFile(root.resolve(".git/index.lock"));
        assertThat(tree().isBusy()).isTrue();
        Files.setLastModifiedTime(lock, FileTime.fromMillis(System.currentTimeMillis() - 11_000));
        assertThat(tree().isBusy()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "true",
                "mkdir .git",
                "mkfifo .git",
                "ln -s .git .git",
                "printf 'gitdir: \\0' >.git",
                "echo gitdir: gone >.git"
            })
    void anOddDotGitIsNoWorkTree(String commands) throws IOException {
        assumeTrue(WorkTree.around(file) == null, "the temporary directory is in a work tree");
        run(commands);
        assertThat(WorkTree.around(file)).isNull();
    }

    @Test
    void anIndexThatIsCutShortProvesNothing() throws IOException {
        create("git init -b main");
        Path index = root.resolve(".git/index");
        byte[] whole = Files.readAllBytes(index);
        for (int length = 0; length < whole.length / 2; length += 37) {
            Files.write(index, Arrays.copyOf(whole, length));
            assertThat(wrote()).isFalse();
        }
    }

    private void create(String init) throws IOException {
        run(init + "\n" + HISTORY);
    }

    private void run(String commands) throws IOException {
        Programs.output("sh", "-ec", PRELUDE + commands, root);
    }

    private WorkTree tree() {
        return requireNonNull(WorkTree.around(file));
    }

    private boolean wrote() throws IOException {
        return tree().wrote(Files.getLastModifiedTime(file), Files.size(file));
    }
}
