package dev.foldlog.internal.log.transaction;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.Digests;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;

/**
 * Unguessable salts, so that the digest of an erased event cannot be used to guess its content. They are cut from the
 * SHA-256 of a random secret and a counter, because asking {@link SecureRandom} for each salt would cost more than the
 * rest of a write.
 */
final class Salts {
    private static final SecureRandom RANDOM = new SecureRandom();

    private final MessageDigest sha256 = Digests.sha256();
    private final ByteBuffer secretAndCounter = ByteBuffer.allocate(Digests.SHA256_BYTES + Long.BYTES);
    private byte[] block = {};
    private int used;

    Salts() {
        RANDOM.nextBytes(secretAndCounter.array());
    }

    void writeNext(ByteSink out) {
        if (used == block.length) {
            secretAndCounter.putLong(0, secretAndCounter.getLong(0) + 1);
            block = sha256.digest(secretAndCounter.array());
            used = 0;
        }
        out.put(block, used, used + TransactionEncoder.SALT_BYTES);
        used += TransactionEncoder.SALT_BYTES;
    }
}
