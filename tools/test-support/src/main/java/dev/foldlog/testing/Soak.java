package dev.foldlog.testing;

/** Tests tagged {@code soak} run a quick round with the others, and a long one under {@code mvn test -Psoak}. */
public final class Soak {
    private Soak() {}

    public static boolean isOn() {
        return Boolean.getBoolean("foldlog.soak");
    }

    public static int rounds(int quick, int soak) {
        return isOn() ? soak : quick;
    }

    /** Returns the seed of every random choice. {@code -Dfoldlog.seed} picks another. */
    public static long seed() {
        return Long.getLong("foldlog.seed", 20270102);
    }
}
