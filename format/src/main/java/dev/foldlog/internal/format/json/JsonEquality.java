package dev.foldlog.internal.format.json;

import java.math.BigDecimal;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Equality of meaning, as RFC 6902 defines it: member order, escapes and the spelling of numbers do not count. */
public final class JsonEquality {
    /** Longer numbers are compared as text, because parsing them takes quadratic time. */
    private static final int LONGEST_NUMBER = 1000;

    private JsonEquality() {}

    public static boolean same(@Nullable Json left, @Nullable Json right) {
        if (left == null || right == null) {
            return left == null && right == null;
        }
        if (!left.kind().equals(right.kind())) {
            return false;
        }
        if (left.isObject()) {
            return left.members().size() == right.members().size()
                    && left.members().entrySet().stream()
                            .allMatch(member -> same(member.getValue(), right.get(member.getKey())));
        }
        if (left.isArray()) {
            int size = left.elements().size();
            return size == right.elements().size()
                    && IntStream.range(0, size)
                            .allMatch(i -> same(
                                    left.elements().get(i), right.elements().get(i)));
        }
        if (left.text().equals(right.text())) {
            return true;
        }
        BigDecimal a = decimal(left);
        BigDecimal b = decimal(right);
        return a != null && b != null && a.compareTo(b) == 0;
    }

    /** Returns the exact value of a number, or null if the value is no number or is too large to compute with. */
    public static @Nullable BigDecimal decimal(Json value) {
        if (!value.isNumber() || value.text().length() > LONGEST_NUMBER) {
            return null;
        }
        try {
            BigDecimal number = new BigDecimal(value.text());
            return Math.abs((long) number.scale()) > LONGEST_NUMBER ? null : number;
        } catch (NumberFormatException exponentTooLarge) {
            return null;
        }
    }
}
