package dev.foldlog.internal.api.store;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.error.NotFoundException;
import dev.foldlog.internal.api.cluster.Cluster;
import dev.foldlog.internal.api.settings.Settings;
import dev.foldlog.internal.log.disk.StoreDirectory;
import java.nio.file.Files;
import java.nio.file.Path;

/** Moves a host between topics, and off them, for every interface. */
public final class Hosting {
    private Hosting() {}

    /** Puts the store on the topic that the settings name, and closes the one that it was on. */
    public static void move(Path file, Settings settings) {
        if (settings.kafka() == null) {
            throw new InvalidInputException("name the topic to move to");
        }
        StoreDirectory directory = StorePaths.ofFile(file);
        directory.requireUsablePlace();
        Cluster.load().attach(directory, settings.kafka(), settings, true);
    }

    /** Returns whether the store was on a topic. */
    public static boolean leave(Path file, Settings settings, boolean force) {
        StoreDirectory directory = StorePaths.ofFile(file);
        if (!Files.exists(directory.path())) {
            throw new NotFoundException("there is no store at " + file);
        }
        boolean wasHost = directory.isOnCluster();
        if (wasHost) {
            Cluster.load().leave(directory, settings, force);
        }
        return wasHost;
    }
}
