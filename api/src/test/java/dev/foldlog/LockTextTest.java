package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.foldlog.error.LockTimeoutException;
import dev.foldlog.internal.log.disk.Machine;
import dev.foldlog.internal.log.lock.Holder;
import dev.foldlog.internal.log.lock.JobLock;
import dev.foldlog.internal.log.options.LogOptions;
import dev.foldlog.testing.ChildJvm;
import dev.foldlog.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LockTextTest {
    private static final long DEAD_PID = 999_999_999;

    @TempDir
    Path directory;

    private Path file;
    private Path lock;

    @BeforeEach
    void createStore() throws IOException {
        file = Files.writeString(directory.resolve("db.json"), "{}");
        lock = Stores.directory(file).jobLock();
        Store.open(file).close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pid PID host HOST since Monday",
                "ppid=1 pid=PID start=1700000000 host=HOST",
                "host=HOST\npid=PID\n",
                "pid: PID\nhostname: HOST\n",
                "PID\nhostname: HOST\n",
                "{\"pid\":PID,\"host\":\"HOST\"}",
                "{\n  \"hostname\": \"HOST\",\n  \"pid\": \"PID\"\n}\n"
            })
    void eachFormIsJudgedByItsPidOnlyOnItsHost(String form) throws Exception {
        long livePid = ProcessHandle.current().parent().orElseThrow().pid();
        write(form, livePid, Machine.hostName());
        assertThatThrownBy(this::takeLock).hasMessageContaining("held by pid " + livePid);
        assertThatThrownBy(() -> Maintenance.unlock(file, true)).hasMessageContaining("which is alive");
        write(form, DEAD_PID, "elsewhere");
        assertThatThrownBy(this::takeLock).hasMessageContaining("on elsewhere");
        write(form, DEAD_PID, Machine.hostName());
        takeLock();
        assertThat(lock).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"PID", "pid PID", "pid=PID", "{\"pid\":PID}"})
    void aForeignLockWithOurOwnPidIsBroken(String form) throws Exception {
        write(form, ProcessHandle.current().pid(), "");
        takeLock();
        assertThat(lock).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"pid 7 on far", "{\"pid\":12", "pid=7 pid=8", "ppid=7", "pid=7x", "pid=0", "pid=7 host="})
    void doubtfulTextNamesNobody(String text) {
        assertThat(Holder.parse(text)).isEmpty();
    }

    @Test
    void unreadableTextIsQuotedAndRemovedOnlyByForce() throws IOException {
        Files.writeString(lock, "busy\n\033[2J" + "x".repeat(500));
        String quoted = "\"busy\\n\\u001b[2J" + "x".repeat(71) + "\"...";
        assertThatThrownBy(this::takeLock).hasMessageContainingAll(quoted, "--force");
        try (Store store = Store.openReadOnly(file)) {
            assertThat(store.status().jobLock().orElseThrow()).contains(quoted);
        }
        assertThatThrownBy(() -> Maintenance.unlock(file))
                .isInstanceOf(LockTimeoutException.class)
                .hasMessageContainingAll(quoted, "`force`");
        assertThat(Maintenance.unlock(file, true)).singleElement().asString().contains(quoted);
        assertThat(lock).doesNotExist();
    }

    @Test
    void aLockThatCannotBeOpenedIsRemovedOnlyByForce() throws IOException {
        Files.createSymbolicLink(lock, Path.of("someone@far.7"));
        assertThatThrownBy(() -> Maintenance.unlock(file)).hasMessageContainingAll("cannot read", "`force`");
        assertThat(Maintenance.unlock(file, true)).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theLockFileSaysWhetherAJobIsExclusive(boolean exclusive) throws IOException {
        try (JobLock job = JobLock.acquire(
                Stores.directory(file),
                LogOptions.defaults(line -> {}),
                "job",
                JobLock.STALE_AFTER,
                line -> {},
                exclusive,
                () -> false)) {
            job.running(ProcessHandle.current().pid());
            Holder read = Holder.parse(Files.readString(lock)).orElseThrow();
            assertThat(read.isExclusive()).isEqualTo(exclusive);
            assertThat(read.seenAlive()).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aProcessThatHidepidHidesIsNotDead(int level) {
        // The shell stays as pid 1 and root. The child is nobody, but may read the classes wherever they are.
        List<String> hidden = List.of(
                "unshare",
                "--pid",
                "--fork",
                "--kill-child",
                "--mount",
                "sh",
                "-ec",
                "mount -t proc -o hidepid=" + level + " proc /proc; setpriv --reuid=65534 --regid=65534 --clear-groups"
                        + " --inh-caps=+dac_read_search --ambient-caps=+dac_read_search \"$@\"; true",
                "sh");
        Programs.requirePermitted(
                Stream.concat(hidden.stream(), Stream.of("true")).toArray(String[]::new));
        try (ChildJvm judge =
                ChildJvm.startUnder(hidden, List.of(), Judge.class, "1", "1\nstart=5", "30000", DEAD_PID)) {
            assertThat(judge.finish().lines()).containsExactly("hidden", "true", "true", "false", "false");
        }
    }

    private void write(String form, long pid, String host) throws IOException {
        Files.writeString(lock, form.replace("PID", Long.toString(pid)).replace("HOST", host));
    }

    private void takeLock() throws Exception {
        try (Store store = Store.open(file, Stores.QUIET.noPublish().timeout(Duration.ofMillis(100)))) {
            store.withLock("job", () -> 0);
        }
    }

    /** Says whether pid 1 is hidden, and then whether each lock text names a live holder. */
    public static final class Judge {
        private Judge() {}

        public static void main(String[] texts) {
            System.out.println(Files.isReadable(Path.of("/proc/1/stat")) ? "shown" : "hidden");
            for (String text : texts) {
                System.out.println(Holder.parse(text).orElseThrow().seenAlive());
            }
        }
    }
}
