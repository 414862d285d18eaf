package dev.foldlog.internal.log.transaction;

import dev.foldlog.error.DamagedException;
import java.util.HashMap;
import java.util.Map;

/**
 * An event's {@code op} field on disk.
 *
 * <pre>
 * CAUSE               an ordinary event
 * CAUSE@VERSION       a put whose record keeps that version
 * POSITION VERSION    a record of the base that replaces pruned history
 * (empty)             the start of a collection in that base
 * </pre>
 */
record OpField(Cause cause, long keptVersion, long keptPosition) {
    private static final Map<String, OpField> PLAIN = new HashMap<>();

    static {
        for (Cause cause : Cause.values()) {
            PLAIN.put(cause.word(), new OpField(cause, 0, 0));
        }
        PLAIN.put("", PLAIN.get(Cause.PRUNE.word()));
    }

    static String of(Event event) {
        if (event.keptPosition() != 0) {
            return event.keptPosition() + " " + event.keptVersion();
        }
        if (event.kind() == Event.Kind.BASE && !event.collection().equals(Event.HISTORY)) {
            return "";
        }
        return event.keptVersion() == 0 ? event.cause().word() : event.cause().word() + "@" + event.keptVersion();
    }

    static OpField parse(String text) {
        OpField plain = PLAIN.get(text);
        if (plain != null) {
            return plain;
        }
        int at = text.indexOf('@');
        if (at > 0) {
            return new OpField(parse(text.substring(0, at)).cause, Long.parseLong(text.substring(at + 1)), 0);
        }
        int space = text.indexOf(' ');
        if (space < 0) {
            throw new DamagedException("the log has an event of an unknown kind: it was changed after it was written");
        }
        return new OpField(
                Cause.PRUNE, Long.parseLong(text.substring(space + 1)), Long.parseLong(text.substring(0, space)));
    }
}
