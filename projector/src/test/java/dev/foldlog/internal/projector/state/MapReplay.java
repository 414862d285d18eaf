package dev.foldlog.internal.projector.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.entry.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** The model of the fold: transactions replayed into one LinkedHashMap for each collection. */
final class MapReplay {
    static final List<String> COLLECTIONS = List.of("/a", "/b");

    private static final List<String> KEYS = List.of("k0", "k1", "k2", "k3", "é");

    /** A put, or a delete if the value is negative. */
    record Write(String collection, String key, int value) {
        Event event() {
            return value < 0
                    ? Event.delete(Cause.DELETE, collection, key)
                    : Event.put(
                            Cause.PUT, collection, key, Integer.toString(value).getBytes(UTF_8));
        }
    }

    private record Expected(String key, String value, long version, long position) {
        static Expected of(Entry entry) {
            return new Expected(entry.key(), new String(entry.value(), UTF_8), entry.version(), entry.position());
        }
    }

    private final Map<String, Map<String, Expected>> collections = new HashMap<>();
    private final Map<String, Long> changedAt = new HashMap<>();

    /** Replays the first {@code lastSeq} transactions. */
    MapReplay(List<List<Write>> log, int lastSeq) {
        for (int seq = 1; seq <= lastSeq; seq++) {
            for (int index = 0; index < log.get(seq - 1).size(); index++) {
                apply(log.get(seq - 1).get(index), seq, index);
            }
        }
    }

    /** Few keys, so that they are often replaced, deleted and inserted again. */
    static Arbitrary<List<List<Write>>> logs() {
        return Combinators.combine(
                        Arbitraries.of(COLLECTIONS),
                        Arbitraries.of(KEYS),
                        Arbitraries.integers().between(-5, 9))
                .as(Write::new)
                .list()
                .ofMaxSize(4)
                .list()
                .ofMinSize(1)
                .ofMaxSize(16);
    }

    static List<Event> events(List<Write> transaction) {
        return transaction.stream().map(Write::event).toList();
    }

    private void apply(Write write, long seq, int index) {
        Map<String, Expected> records = records(write.collection);
        Expected old = records.get(write.key);
        if (write.value >= 0) {
            // Spelled out rather than taken from Position, because these numbers are stored on disk.
            long position = old != null ? old.position : seq * 16_777_216 + index;
            records.put(write.key, new Expected(write.key, Integer.toString(write.value), seq, position));
        } else if (records.remove(write.key) == null) {
            return;
        }
        changedAt.put(write.collection, seq);
    }

    private Map<String, Expected> records(String collection) {
        return collections.computeIfAbsent(collection, name -> new LinkedHashMap<>());
    }

    /** Asserts that a view has the model's records, order, versions, positions and sizes. */
    void assertRecordsOf(View view) {
        for (String collection : COLLECTIONS) {
            Map<String, Expected> records = records(collection);
            List<Expected> inOrder = List.copyOf(records.values());
            assertThat(scan(view, collection, 0)).isEqualTo(inOrder);
            assertThat(view.size(collection)).isEqualTo(inOrder.size());
            for (int i = 0; i < inOrder.size(); i += 1 + inOrder.size() / 50) {
                assertThat(scan(view, collection, inOrder.get(i).position))
                        .isEqualTo(inOrder.subList(i, inOrder.size()));
            }
            for (String key :
                    Stream.concat(KEYS.stream(), records.keySet().stream()).toList()) {
                Entry entry = view.get(collection, key);
                assertThat(entry == null ? null : Expected.of(entry)).isEqualTo(records.get(key));
            }
        }
    }

    /** Like {@link #assertRecordsOf}, and also asserts when each collection last changed. */
    void assertSameAs(View view) {
        assertRecordsOf(view);
        for (String collection : COLLECTIONS) {
            assertThat(view.changedAt(collection)).isEqualTo(changedAt.getOrDefault(collection, 0L));
        }
    }

    private static List<Expected> scan(View view, String collection, long fromPosition) {
        List<Expected> found = new ArrayList<>();
        view.scan(collection, fromPosition).forEachRemaining(entry -> found.add(Expected.of(entry)));
        return found;
    }
}
