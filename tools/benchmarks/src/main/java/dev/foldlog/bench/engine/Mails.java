package dev.foldlog.bench.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Seeded records that look like queued mail. They are made beforehand, so that making them is not measured. */
public final class Mails {
    public static final int USUAL_BYTES = 220;
    private static final List<String> WORDS =
            List.of(("invoice order meeting report update reminder account your the for please review attached today "
                            + "tomorrow weekly payment shipped delayed confirm password welcome team project budget draft final notes agenda thanks receipt")
                    .split(" ", -1));
    private static final List<String> STATES = List.of("new", "sending", "sent", "failed");

    private final byte[][] values;

    public Mails() {
        this(USUAL_BYTES);
    }

    public Mails(int bytes) {
        Random random = new Random(bytes);
        values = new byte[Math.min(1 << 16, (32 << 20) / bytes)][];
        Arrays.setAll(values, i -> make(random, bytes));
    }

    public byte[] get(long index) {
        return values[(int) (index % values.length)];
    }

    /** Returns keys that rise, as a producer's do. That is the best case for a B-tree and for RocksDB. */
    public static String key(int writer, long index) {
        return "m" + writer + "-" + (100_000_000 + index);
    }

    public static byte[] number(long number) {
        return Long.toString(number).getBytes(UTF_8);
    }

    public static long number(byte[] json) {
        return Long.parseLong(new String(json, UTF_8));
    }

    public static byte[] make(Random random, int bytes) {
        StringBuilder json = new StringBuilder("{\"status\":\"")
                .append(STATES.get(random.nextInt(STATES.size())))
                .append("\",");
        if (bytes > 150) {
            json.append("\"to\":\"user")
                    .append(random.nextInt(100_000))
                    .append("@example.org\",\"from\":\"service")
                    .append(random.nextInt(20))
                    .append("@example.com\",\"attempts\":")
                    .append(random.nextInt(4))
                    .append(",\"queuedAt\":")
                    .append(1_800_000_000_000L + random.nextInt(100_000_000))
                    .append(',');
        }
        json.append("\"subject\":\"");
        while (json.length() < bytes) {
            json.append(WORDS.get(random.nextInt(WORDS.size()))).append(' ');
        }
        json.setLength(bytes - 2);
        return json.append("\"}").toString().getBytes(UTF_8);
    }
}
