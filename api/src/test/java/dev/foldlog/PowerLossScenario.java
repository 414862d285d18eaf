package dev.foldlog;

import dev.foldlog.internal.log.disk.StoreDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/**
 * Short sequences of steps that random work meets seldom or never. Each needs an fsync of one class, and its comment
 * says what a user would see after a power loss without that fsync.
 */
enum PowerLossScenario {
    /**
     * A store's creator dies before it has synced the directory that holds the store, and the next process writes to
     * the store. The whole store would vanish, with that write.
     */
    WRITE_AFTER_A_DEAD_CREATOR("Recovery") {
        @Override
        void play(PowerLossStage stage, Store store) throws IOException {
            stage.startOver();
            stage.killWhen(() -> Files.exists(Stores.directory(stage.file).log()), () -> stage.open(stage.options()));
            stage.startCuttingPower();
            stage.write(stage.open(stage.options()));
        }
    },

    /**
     * A publisher dies between its rename and the sync of the directory. The next one finds the file current, and says
     * that it is published. The power loss would then undo the rename, and the file would lack a published write.
     */
    PUBLISH_AFTER_A_DEAD_PUBLISHER("EditIntake") {
        @Override
        void play(PowerLossStage stage, Store store) throws IOException {
            stage.write(store);
            stage.killWhen(() -> Pairs.read(stage.file).size() == 2, store::publish);
            stage.startCuttingPower();
            stage.publish(stage.open(stage.options()));
        }
    },

    /**
     * A record is changed, published, and changed again. If the note of that publish were lost, the file would pass for
     * someone's edit, made at the same time as the second change.
     */
    WRITE_AFTER_A_PUBLISH("PublishNotes") {
        @Override
        void play(PowerLossStage stage, Store store) {
            stage.write(store);
            stage.startCuttingPower();
            stage.publish(store);
            stage.write(store);
        }
    },

    /**
     * The same after a backup has made a hard link to the notes, so that the publisher first replaces them with a copy.
     * The copy could come back empty, or the old notes could come back in its place.
     */
    PUBLISH_WITH_LINKED_NOTES("PublishNotes") {
        @Override
        void play(PowerLossStage stage, Store store) throws IOException {
            Files.createLink(
                    stage.file.resolveSibling("backup"),
                    Stores.directory(stage.file).published());
            WRITE_AFTER_A_PUBLISH.play(stage, store);
        }
    },

    /** An erasure deletes a kept copy that holds the record and does not parse. The copy would come back. */
    ERASE_FROM_AN_UNREADABLE_COPY("KeptCopies") {
        @Override
        void play(PowerLossStage stage, Store store) throws IOException {
            store.collection("", byte[].class).put("secret", Stores.json("'classified'"));
            stage.publish(store);
            saveWithASlip(stage);
            store.compact(true);
            stage.syncEverything();
            stage.promised().files.clear();
            stage.startCuttingPower();
            store.erase("", "secret");
            stage.promised().erased.add("classified");
        }
    },

    /** A durable reader returns what a no-sync writer wrote. A write that the reader has shown would be lost. */
    READ_OF_A_NO_SYNC_WRITE("LogReader") {
        @Override
        void play(PowerLossStage stage, Store store) {
            Pairs.write(stage.open(stage.options().noSync()), "unsynced", 10);
            read(stage);
        }
    },

    /** The same after the writer has died and the control file is gone, so that the reader has to scan the log. */
    READ_OF_AN_UNSYNCED_TAIL("LogReader") {
        @Override
        void play(PowerLossStage stage, Store store) throws IOException {
            Pairs.write(stage.open(stage.options().noSync()), "unsynced", 10);
            stage.kill();
            Files.delete(Stores.directory(stage.file).control());
            read(stage);
        }
    },

    /**
     * A store in format 1 is upgraded and written to. The old number would come back beside the new write, so an older
     * foldlog would no longer refuse the store, and could derive the wrong file from it.
     */
    WRITE_AFTER_AN_UPGRADE("Upgrade") {
        @Override
        void play(PowerLossStage stage, Store store) throws IOException {
            store.close();
            StoreDirectory directory = Stores.directory(stage.file);
            Files.writeString(directory.format(), "foldlog 1\n");
            stage.syncEverything();
            stage.startCuttingPower();
            stage.write(stage.open(stage.options()));
            stage.promised().noteWritten(directory.format());
        }
    },

    /** A publish replaces a save that does not parse, and that was on disk. The save would be in neither place. */
    REPLACING_A_SYNCED_BROKEN_SAVE("FileSwap") {
        @Override
        void play(PowerLossStage stage, Store store) throws IOException {
            saveWithASlip(stage);
            stage.syncEverything();
            stage.promised().brokenSave = Files.readAllBytes(stage.file);
            replaceSave(stage, store);
        }
    },

    /** The same for a save that its editor did not sync. The file that is said to keep it would lack its bytes. */
    REPLACING_AN_UNSYNCED_BROKEN_SAVE("FileSwap") {
        @Override
        void play(PowerLossStage stage, Store store) throws IOException {
            saveWithASlip(stage);
            replaceSave(stage, store);
        }
    };

    /** The simple name of the class whose fsyncs the scenario needs. */
    final String syncingClass;

    PowerLossScenario(String syncingClass) {
        this.syncingClass = syncingClass;
    }

    /** Sets the scene, calls {@link PowerLossStage#startCuttingPower}, and does the work. */
    abstract void play(PowerLossStage stage, Store store) throws IOException;

    private static void read(PowerLossStage stage) {
        stage.startCuttingPower();
        try (Store reader = Store.openReadOnly(stage.file, stage.options())) {
            stage.promised().acknowledged.addAll(Pairs.read(reader.snapshot()));
        }
    }

    private static void saveWithASlip(PowerLossStage stage) throws IOException {
        Files.writeString(stage.file, "a slip of the hand", StandardOpenOption.APPEND);
    }

    private static void replaceSave(PowerLossStage stage, Store store) {
        stage.promised().fileMayBeBroken = true;
        stage.startCuttingPower();
        store.compact(true);
        stage.promised().fileMayBeBroken = false;
    }
}
