package dev.foldlog.internal.transaction;

/** An event's {@code op} field on disk: the operation, and then {@code @VERSION} if the record keeps that version. */
record Label(String op, long keptVersion) {
    static String of(Event event) {
        return event.keptVersion() == 0 ? event.op() : event.op() + "@" + event.keptVersion();
    }

    static Label parse(String text) {
        int at = text.indexOf('@');
        return at < 0 ? new Label(text, 0) : new Label(text.substring(0, at), Long.parseLong(text.substring(at + 1)));
    }
}
