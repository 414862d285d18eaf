package dev.foldlog.internal.writer.queue;

/**
 * A hidden collection of tickets that all wait equally long, and so wake in the order in which they were filed. The
 * lane holds no ticket before the position {@code start}, so a scan can begin there.
 */
final class Lane {
    final String collection;
    long waitMillis;
    long start;

    Lane(String collection, long waitMillis, long start) {
        this.collection = collection;
        this.waitMillis = waitMillis;
        this.start = start;
    }

    long filedAtMillis(Ticket ticket) {
        return ticket.wakeMillis() - waitMillis;
    }

    /** Returns how long a ticket has still to wait. If it seems to be filed in the future, its whole wait is left. */
    long leftMillis(Ticket ticket, long nowMillis) {
        long filedAtMillis = filedAtMillis(ticket);
        return ticket.dueMillis() - (Ledger.isAhead(filedAtMillis, nowMillis) ? filedAtMillis : nowMillis);
    }
}
