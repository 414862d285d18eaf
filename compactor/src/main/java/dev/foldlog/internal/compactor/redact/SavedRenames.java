package dev.foldlog.internal.compactor.redact;

import static java.util.Objects.requireNonNullElse;

import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Recognises where a save of the file renamed a record or moved it to another collection. The log has no event for
 * that. It shows one transaction that deletes a record and creates another with the same content.
 */
record SavedRenames(PastEvents past, KeyEras eras) {

    /**
     * Returns the deletions of the record's earlier names. A deletion counts if it is in a save that created the
     * record, and is the only one in that save which removed the same content.
     */
    List<PastEvents.Logged> renamedFrom(RecordName name) throws IOException {
        Map<Long, String> created = creationsBySaves(name);
        if (created.isEmpty()) {
            return List.of();
        }
        Map<String, List<PastEvents.Logged>> deletions = new HashMap<>();
        past.forEach(logged -> {
            if (isBySave(logged.event(), Event.Kind.DELETE) && created.containsKey(logged.transactionEnd())) {
                deletions
                        .computeIfAbsent(logged.pointer(), first -> new ArrayList<>())
                        .add(logged);
            }
        });
        Map<Long, String> deletedContent = new HashMap<>();
        past.forEach(logged -> {
            for (PastEvents.Logged deletion : deletions.getOrDefault(logged.pointer(), List.of())) {
                if (logged.event().kind() == Event.Kind.PUT && logged.at() < deletion.at()) {
                    deletedContent.put(deletion.at(), contentOf(logged));
                }
            }
        });
        return deletions.values().stream()
                .flatMap(List::stream)
                .filter(deletion ->
                        Objects.equals(created.get(deletion.transactionEnd()), deletedContent.get(deletion.at())))
                .collect(Collectors.groupingBy(PastEvents.Logged::transactionEnd))
                .values()
                .stream()
                .filter(alike -> alike.size() == 1)
                .map(alike -> alike.get(0))
                .toList();
    }

    /**
     * Finds the saves that created the record. Returns the digest of its content in each, by the last moment of the
     * save's transaction.
     */
    private Map<Long, String> creationsBySaves(RecordName name) throws IOException {
        Map<Long, String> created = new HashMap<>();
        boolean[] exists = {false};
        past.forEach(logged -> {
            Event event = logged.event();
            if (name.holdsAt(logged.at()) && name.is(event.collection(), event.key())) {
                if (!exists[0]
                        && isBySave(event, Event.Kind.PUT)
                        && !contentOf(logged).isEmpty()) {
                    created.put(logged.transactionEnd(), contentOf(logged));
                }
                exists[0] = event.kind() == Event.Kind.PUT;
            }
        });
        return created;
    }

    /**
     * Returns the digest of what an event puts, without the key. It is empty if that content cannot tell records apart.
     */
    private String contentOf(PastEvents.Logged logged) {
        Json value = logged.value();
        String field = eras.at(logged.event().collection(), logged.at()).keyField();
        return value == null ? "" : requireNonNullElse(RowDigest.ofContent(value, field), "");
    }

    static boolean isBySave(Event event, Event.Kind kind) {
        return event.kind() == kind && !event.hidden() && event.cause() == Cause.EDIT;
    }
}
