package dev.foldlog.internal.writer.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.Test;

class TicketTest {
    @Property(seed = "1", tries = 300)
    void aTicketIsReadAsItWasWritten(
            @ForAll long position,
            @ForAll long dueMillis,
            @ForAll @Chars({'"', '\\', ',', ']', '1', '\n', 'é'}) String reason,
            @ForAll long valueDigest,
            @ForAll long receiptDigest) {
        Ticket ticket = new Ticket(position, 2, dueMillis, 4, 5, reason, valueDigest, receiptDigest);

        assertThat(Ticket.decode(ticket.encode())).isEqualTo(ticket);
    }

    @Test
    void aTicketWithoutDigestsIsReadAndWrittenWithoutThem() {
        byte[] stored = "[1,2,3,4,5,\"why\"]".getBytes(UTF_8);

        assertThat(Ticket.decode(stored)).isEqualTo(new Ticket(1, 2, 3, 4, 5, "why", 0, 0));
        assertThat(Ticket.decode(stored).encode()).isEqualTo(stored);
    }
}
