package dev.foldlog.internal.log.transaction;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.base.bytes.ByteSource;
import dev.foldlog.internal.base.bytes.Digests;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads what {@link TransactionEncoder} wrote. An event that was erased whole is read as a placeholder, so that the
 * other events keep their indexes. Not thread-safe.
 */
public final class TransactionDecoder {
    private final Repeated<Origin> origins = new Repeated<>(bytes -> Origin.decode(new ByteSource(bytes)));
    private final Repeated<OpField> opFields = new Repeated<>(bytes -> OpField.parse(new String(bytes, UTF_8)));
    private final Repeated<String> collections = new Repeated<>(bytes -> new String(bytes, UTF_8));

    public LoggedTransaction decode(long seq, long timeMillis, byte[] bytes, int from, int to) {
        ByteSource in = new ByteSource(bytes, from, to);
        Origin origin = origins.read(bytes, in);
        List<Event> events = new ArrayList<>(1);
        while (in.hasMore()) {
            int kind = in.readByte();
            OpField opField = opFields.read(bytes, in);
            int length = in.readVarint();
            int end = in.position() + length;
            if ((kind & TransactionEncoder.ERASED) != 0) {
                in.skip(Digests.SHA256_BYTES);
                if (in.position() == end) {
                    events.add(new Event(Event.Kind.ERASED, opField.cause(), Event.HISTORY, "", new byte[0]));
                    continue;
                }
            }
            in.skip(TransactionEncoder.SALT_BYTES);
            String collection = collections.read(bytes, in);
            String key = in.readString();
            events.add(new Event(
                    Event.Kind.of(kind & ~TransactionEncoder.ERASED),
                    opField.cause(),
                    collection,
                    key,
                    in.readBytes(end - in.position()),
                    opField.keptVersion(),
                    opField.keptPosition()));
        }
        return new LoggedTransaction(seq, timeMillis, origin, events);
    }

    /** Reads a field that usually has the same bytes as the last time, and then returns the same decoded object. */
    private static final class Repeated<T> {
        private final Function<byte[], T> decoder;
        private byte[] lastBytes = {};
        private @Nullable T last;

        Repeated(Function<byte[], T> decoder) {
            this.decoder = decoder;
        }

        T read(byte[] bytes, ByteSource in) {
            int from = in.skip(in.readVarint());
            if (last == null || !Arrays.equals(bytes, from, in.position(), lastBytes, 0, lastBytes.length)) {
                byte[] field = Arrays.copyOfRange(bytes, from, in.position());
                last = decoder.apply(field);
                lastBytes = field;
            }
            return last;
        }
    }
}
