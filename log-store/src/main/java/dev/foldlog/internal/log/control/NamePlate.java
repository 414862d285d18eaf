package dev.foldlog.internal.log.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.log.disk.Machine;
import java.nio.ByteBuffer;
import java.time.Instant;

/** Names the process that last took a guard. It is only used in error messages. */
public final class NamePlate {
    static final int BYTES = 512;

    private static final int NAME_AT = Long.BYTES + Short.BYTES;
    private static final byte[] OWN_NAME =
            ("pid " + ProcessHandle.current().pid() + " on " + Machine.hostName()).getBytes(UTF_8);

    private final ByteBuffer plate;

    NamePlate(ByteBuffer plate) {
        this.plate = plate;
    }

    public void sign(long nowMillis) {
        plate.putLong(0, nowMillis)
                .putShort(Long.BYTES, (short) OWN_NAME.length)
                .put(NAME_AT, OWN_NAME);
    }

    public String describe() {
        byte[] name = new byte[Math.floorMod(plate.getShort(Long.BYTES), BYTES - NAME_AT)];
        plate.get(NAME_AT, name);
        return new String(name, UTF_8) + " since " + Instant.ofEpochMilli(plate.getLong(0));
    }
}
