package dev.foldlog.internal.compactor.redact;

import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.log.transaction.Event;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds every name that one record has had. A record gets a new name when its array or an array around it is rekeyed
 * ({@link RekeyTrail}), and when a save of the file renames or moves it ({@link SavedRenames}). Each step back reads
 * the history again instead of remembering all rows, so memory does not grow with the store. Most records have had only
 * one name.
 */
final class Lineage {
    private final KeyEras eras;
    private final RekeyTrail rekeyings;
    private final SavedRenames renames;

    /** Whether any save has deleted a record. If none has, there is no rename to look for. */
    private boolean savesDeleted;

    Lineage(PastEvents past, KeyEras eras) throws IOException {
        this.eras = eras;
        this.rekeyings = new RekeyTrail(past, eras);
        this.renames = new SavedRenames(past, eras);
        past.forEach(logged -> {
            eras.see(logged);
            savesDeleted |= SavedRenames.isBySave(logged.event(), Event.Kind.DELETE);
        });
    }

    List<RecordName> namesOf(String collection, String key) throws IOException {
        List<RecordName> names = new ArrayList<>(throughParents(collection, key));
        for (int next = 0; savesDeleted && next < names.size(); next++) {
            for (PastEvents.Logged deletion : renames.renamedFrom(names.get(next))) {
                Event event = deletion.event();
                rekeyings.follow(event.collection(), event.key(), 0, deletion.transactionEnd(), false).stream()
                        .filter(name -> !names.contains(name))
                        .forEach(names::add);
            }
        }
        return names;
    }

    /** Returns the names that rekeyings have given the record, of its own array or of any array around it. */
    private List<RecordName> throughParents(String collection, String key) throws IOException {
        if (collection.isEmpty()) {
            return rekeyings.follow(collection, key, 0, RecordName.NOW, false);
        }
        Pointer path = Pointer.parse(collection);
        List<RecordName> names = new ArrayList<>();
        for (RecordName parent : throughParents(path.parent().text(), path.last())) {
            if (parent.key() == null) {
                continue;
            }
            String pointer = Pointer.child(parent.collection(), parent.key());
            boolean old = parent.to() != RecordName.NOW;
            if (old && eras.hasGeneratedKeys(pointer, parent.to())) {
                // The rows got new numbers when their parent was rekeyed, so before that this row is known only by its
                // value.
                names.add(new RecordName(pointer, null, null, parent.from(), parent.to(), true));
            } else {
                names.addAll(rekeyings.follow(pointer, key, parent.from(), parent.to(), old));
            }
        }
        return names;
    }
}
