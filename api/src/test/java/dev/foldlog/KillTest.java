package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.testing.ChildJvm;
import dev.foldlog.testing.Soak;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("soak")
class KillTest {
    private static final int KILLS_PER_STORE = Soak.rounds(15, 100);

    @TempDir
    Path directory;

    private final Random random = new Random(Soak.seed());
    private boolean custodians;
    private int started;
    private int freezes;

    @Test
    void nothingAcknowledgedIsLostWhenProcessesAreKilledAndFrozen() throws Exception {
        int kills = Soak.rounds(30, 2000);
        long acknowledged = 0;
        for (int done = 0; done < kills; done += KILLS_PER_STORE) {
            Path arena = Files.createDirectory(directory.resolve("after-" + done));
            Path file = Files.write(arena.resolve("db.json"), Stores.json("{'count':0}"));
            // Every other store is also pruned and erased from all the while.
            custodians = done / KILLS_PER_STORE % 2 == 1;
            slaughter(file, arena.resolve("ledger"), KILLS_PER_STORE);
            acknowledged += check(file, Files.readAllLines(arena.resolve("ledger")));
            Disk.deleteTree(arena);
        }
        System.out.println(kills + " kills, " + freezes + " freezes, " + acknowledged + " acknowledged writes");
    }

    private void slaughter(Path file, Path ledger, int kills) throws Exception {
        List<ChildJvm> children = new ArrayList<>();
        try {
            for (int kill = 0; kill < kills; kill++) {
                while (children.size() < 3) {
                    Victim.Role role = custodians && random.nextInt(3) == 0
                            ? Victim.Role.CUSTODIAN
                            : List.of(Victim.Role.values()).get(Math.max(0, random.nextInt(7) - 2));
                    children.add(ChildJvm.start(Victim.class, file, role, "p" + started++, ledger));
                }
                ChildJvm victim = children.get(0);
                // Most are at work when it hits. The others are starting, and so perhaps creating or recovering the
                // store.
                if (random.nextInt(5) > 0) {
                    victim.readLine();
                }
                Thread.sleep(random.nextInt(custodians ? 200 : 60));
                if (random.nextInt(4) == 0) {
                    freeze(children.get(random.nextInt(children.size())));
                }
                assertThat(victim.process().isAlive()).as(victim.errors()).isTrue();
                children.remove(0).close();
            }
        } finally {
            children.forEach(ChildJvm::close);
        }
    }

    private void freeze(ChildJvm child) throws InterruptedException {
        child.signal("STOP");
        Thread.sleep(random.nextInt(100));
        child.signal("CONT");
        freezes++;
    }

    private int check(Path file, List<String> ledger) throws IOException {
        try (Store store = Store.open(file, Stores.QUIET.timeout(Duration.ofSeconds(5)))) {
            Pairs.write(store, "afterwards", 1);
            store.publish();
            Set<String> pairs = Pairs.read(store.snapshot());
            assertThat(Pairs.read(file)).isEqualTo(pairs);
            Records<byte[]> singles = store.collection("singles", byte[].class);
            for (String line : ledger) {
                String[] words = line.split(" ", -1);
                assertThat(
                                switch (words[0]) {
                                    case "pair" -> pairs.contains(words[1]);
                                    case "erased" ->
                                        Stores.filesHolding(file, words[1]).isEmpty();
                                    default ->
                                        singles.getVersioned(words[1])
                                                        .orElseThrow()
                                                        .version()
                                                == Long.parseLong(words[2]);
                                })
                        .as(line)
                        .isTrue();
            }
            long head = store.verify().head();
            if (!custodians) {
                assertThat(head)
                        .as("one seq for each transaction, and for the adoption")
                        .isEqualTo(1 + pairs.size() + singles.size());
            }
            store.archive();
        }
        assertThat(Stores.kept(file, "edited")).isEmpty();
        assertThat(Stores.filesUnder(file.getParent()))
                .noneMatch(path -> path.toString().matches(".*(new|\\.lock)(/.*)?"));
        assertThat(ledger).isNotEmpty();
        return ledger.size();
    }
}
