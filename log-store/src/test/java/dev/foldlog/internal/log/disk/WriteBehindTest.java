package dev.foldlog.internal.log.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WriteBehindTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 1 << 20, 5_000_001})
    void everyByteArrivesInOrder(int length) throws IOException {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        ByteArrayOutputStream arrived = new ByteArrayOutputStream();
        try (OutputStream out = new WriteBehind(arrived)) {
            new ByteArrayInputStream(bytes).transferTo(out);
        }
        assertThat(arrived.toByteArray()).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aFailureOnTheSecondThreadReachesTheCaller(int megabytes) {
        OutputStream full = new OutputStream() {
            @Override
            public void write(int oneByte) throws IOException {
                throw new IOException("No space left on device");
            }
        };
        assertThatThrownBy(() -> {
                    try (OutputStream out = new WriteBehind(full)) {
                        for (int i = 0; i < megabytes; i++) {
                            out.write(new byte[1 << 20]);
                        }
                    }
                })
                .isInstanceOf(IOException.class)
                .hasMessage("No space left on device");
    }
}
