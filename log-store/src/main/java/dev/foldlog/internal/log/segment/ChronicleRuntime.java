package dev.foldlog.internal.log.segment;

import dev.foldlog.error.InvalidInputException;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import net.openhft.chronicle.bytes.MappedFile;
import net.openhft.chronicle.bytes.SyncMode;
import net.openhft.chronicle.core.OS;
import net.openhft.chronicle.core.time.SystemTimeProvider;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import net.openhft.chronicle.queue.impl.table.SingleTableBuilder;
import net.openhft.chronicle.queue.impl.table.SingleTableStore;
import net.openhft.chronicle.threads.DiskSpaceMonitor;
import net.openhft.chronicle.wire.BinaryWire;
import net.openhft.chronicle.wire.DocumentContext;
import net.openhft.chronicle.wire.SerializationStrategies;
import net.openhft.chronicle.wire.WireType;
import net.openhft.chronicle.wire.Wires;

/** Opens Chronicle queues the one way that foldlog uses them. */
public final class ChronicleRuntime {
    private static final int BLOCK_BYTES = 1 << 20;
    /**
     * Chronicle's own lock is only taken under the append lock. If it is found held, its holder is dead, so the wait is
     * short.
     */
    private static final int OWN_LOCK_TIMEOUT_MILLIS = 200;

    private ChronicleRuntime() {}

    /** Refuses a JVM that lacks Chronicle's flags. Without them Chronicle would silently open queues read-only. */
    public static void requireJvmFlags() {
        Module base = Object.class.getModule();
        Module chronicle = SyncMode.class.getModule();
        if (!base.isOpen("java.lang.reflect", chronicle) || !base.isExported("sun.nio.ch", chronicle)) {
            String to = chronicle.isNamed() ? "chronicle.core,chronicle.bytes" : "ALL-UNNAMED";
            throw new InvalidInputException(
                    "to write a store, start the JVM with --add-opens=java.base/java.lang.reflect=" + to
                            + " --add-exports=java.base/sun.nio.ch=" + to + " --add-exports=java.base/jdk.internal.ref="
                            + to
                            + " (and from Java 24, --sun-misc-unsafe-memory-access=allow)");
        }
    }

    /**
     * Loads most of Chronicle's classes ahead of their use. Loading is too slow to happen under the append lock, and
     * fails if it first happens in a shutdown hook.
     */
    public static synchronized void load() {
        keepQuiet();
        try {
            for (Class<?> type : List.of(
                    OS.class,
                    WireType.class,
                    Wires.class,
                    BinaryWire.class,
                    DocumentContext.class,
                    SerializationStrategies.class,
                    MappedFile.class,
                    SystemTimeProvider.class,
                    DiskSpaceMonitor.class,
                    RollCycles.class,
                    SingleTableBuilder.class,
                    SingleTableStore.class,
                    SingleChronicleQueueBuilder.class,
                    SingleChronicleQueue.class)) {
                Class.forName(type.getName(), true, type.getClassLoader());
            }
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }

    /** Left alone, Chronicle loads ./system.properties into the JVM, announces itself and starts a disk monitor. */
    private static void keepQuiet() {
        Properties system = System.getProperties();
        system.putIfAbsent("system.properties", "dev/foldlog/internal/segment/empty.properties");
        system.putIfAbsent("chronicle.announcer.disable", "true");
        system.putIfAbsent("chronicle.disk.monitor.disable", "true");
    }

    static SingleChronicleQueue openQueue(Path directory) {
        load();
        return SingleChronicleQueueBuilder.binary(directory)
                .blockSize(BLOCK_BYTES)
                .rollCycle(RollCycles.FAST_DAILY)
                .epoch(0) // The epoch decides the file's name, and would otherwise come from a system property.
                .timeProvider(() -> 0L) // A stopped clock keeps Chronicle from rolling. Segments roll by size instead.
                .syncMode(SyncMode.NONE) // Chronicle's sync covers one chunk, and only logs a failure.
                .timeoutMS(OWN_LOCK_TIMEOUT_MILLIS)
                .build();
    }
}
