package dev.foldlog;

import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.document.Filter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Which records to list. Start from {@link #all}; each method returns a changed copy. Conditions add up. */
public final class RecordQuery {
    private static final RecordQuery ALL = new RecordQuery(new Filter("", List.of()));

    final Filter filter;

    private RecordQuery(Filter filter) {
        this.filter = filter;
    }

    /** Selects every record. */
    public static RecordQuery all() {
        return ALL;
    }

    /** Keeps the records whose key starts with a prefix. */
    public RecordQuery keyPrefix(String prefix) {
        return new RecordQuery(new Filter(prefix, filter.where()));
    }

    /**
     * Keeps the records in which a field's value has this text. The value may be a string, a number, a boolean or null.
     *
     * @param field a member's name, or a JSON Pointer into the record
     */
    public RecordQuery where(String field, String text) {
        return and(List.of(Filter.condition(field, text)));
    }

    /** Like {@link #where(String, String)}, for conditions that are each written as {@code FIELD=VALUE}. */
    public RecordQuery where(List<String> conditions) {
        return and(conditions.stream().map(Filter::condition).toList());
    }

    private RecordQuery and(List<Map.Entry<Pointer, String>> more) {
        List<Map.Entry<Pointer, String>> conditions = new ArrayList<>(filter.where());
        conditions.addAll(more);
        return new RecordQuery(new Filter(filter.prefix(), conditions));
    }
}
