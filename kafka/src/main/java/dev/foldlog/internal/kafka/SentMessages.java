package dev.foldlog.internal.kafka;

import dev.foldlog.internal.log.transaction.Chain;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The messages that this process has on their way, so that reading one back need not hash it again. Thread-safe. */
final class SentMessages {
    record EncodedWrite(byte[] bytes, WriteMessage write) {}

    private volatile List<EncodedWrite> travelling = List.of();

    void set(List<EncodedWrite> messages) {
        travelling = messages;
    }

    /** Like {@link WriteMessage#decode}. */
    @Nullable
    WriteMessage decode(byte @Nullable [] message, Chain chain) {
        for (EncodedWrite sent : travelling) {
            if (Arrays.equals(sent.bytes, message)) {
                return sent.write;
            }
        }
        return WriteMessage.decode(message, chain);
    }
}
