package dev.foldlog.bench;

import dev.foldlog.bench.work.Row;
import java.util.List;
import java.util.Locale;

/** Draws each ratio that has a target as a bar on a logarithmic scale, with a tick at the target. */
final class Chart {
    private static final int ZERO_X = 640;
    private static final int PIXELS_PER_DOUBLING = 42;
    private static final int ROW_HEIGHT = 22;

    private Chart() {}

    static String svg(List<Measured> report) {
        StringBuilder bars = new StringBuilder();
        int y = 44;
        for (Measured measured : report) {
            for (int peer = 1; peer < measured.samples().size(); peer++) {
                Row.Contender contender = measured.row().contenders().get(peer);
                if (contender.target() > 0) {
                    double ratio = measured.ratio(peer);
                    bars.append(String.format(
                            Locale.ROOT,
                            """
                        <text x="470" y="%d" text-anchor="end">%s / %s</text>
                        <rect x="%d" y="%d" width="%d" height="14" fill="%s"/><path d="M%d %dv18" stroke="#111" stroke-width="2"/>
                        <text x="850" y="%d">%sx</text>
                        """,
                            y,
                            measured.row().title(),
                            contender.label(),
                            Math.min(ZERO_X, x(ratio)),
                            y - 11,
                            Math.max(1, Math.abs(x(ratio) - ZERO_X)),
                            ratio >= contender.target() ? "#2a7f62" : "#d9822b",
                            x(contender.target()),
                            y - 13,
                            y,
                            Measured.figure(ratio)));
                    y += ROW_HEIGHT;
                }
            }
        }
        return String.format(Locale.ROOT, """
            <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 910 %d" font-family="sans-serif" font-size="11">
            <rect width="100%%" height="100%%" fill="#fff"/><path d="M%d 26V%d" stroke="#999"/>
            <text x="%d" y="18" text-anchor="middle">foldlog is slower | faster. A tick is the target; green meets it.</text>
            %s</svg>
            """, y, ZERO_X, y - 10, ZERO_X, bars);
    }

    private static int x(double ratio) {
        return ZERO_X + (int) (PIXELS_PER_DOUBLING * Math.max(-3.8, Math.min(4.8, Math.log(ratio) / Math.log(2))));
    }
}
