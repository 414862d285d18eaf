package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.log.disk.Machine;
import dev.foldlog.testing.ChildJvm;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A process that cannot open files must not take others for dead, since it would then take their locks. */
class ExhaustedDescriptorsTest {
    public static void main(String[] arguments) {
        long other = Long.parseLong(arguments[0]);
        // This also loads the classes while that is still possible.
        System.out.println(Machine.startOf(other).isPresent() + " "
                + Machine.startOf(Integer.MAX_VALUE).isPresent());
        List<FileInputStream> open = new ArrayList<>();
        try {
            while (open.size() < 1000) {
                open.add(new FileInputStream("/dev/null"));
            }
        } catch (IOException exhausted) {
            System.out.println(Machine.startOf(other).isPresent());
        }
    }

    @Test
    void aLiveProcessIsNotTakenForDead() throws Exception {
        try (ChildJvm child = ChildJvm.startUnder(
                List.of("sh", "-c", "ulimit -n 512; exec \"$@\"", "sh"),
                List.of(),
                ExhaustedDescriptorsTest.class,
                ProcessHandle.current().pid())) {
            assertThat(child.readLine()).isEqualTo("true false");
            assertThat(child.readLine()).isEqualTo("true");
        }
    }
}
