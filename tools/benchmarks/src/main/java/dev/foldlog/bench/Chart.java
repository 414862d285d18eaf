package dev.foldlog.bench;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Draws each ratio that has a target as a bar on a logarithmic scale, with a tick at the target. */
final class Chart {
    private static final int ZERO_X = 640;
    private static final int PIXELS_PER_DOUBLING = 42;
    private static final int ROW_HEIGHT = 22;

    private static final Pattern ROW =
            Pattern.compile("\\|([^|]*)\\|[^|]*\\|([^|]*)\\|[^|]*\\| ([\\d.]+)x [^|]*\\| (?:([\\d.]+)x)?.*");

    private Chart() {}

    /** Draws the lines of the report's table. */
    static String svg(List<String> table) {
        StringBuilder bars = new StringBuilder();
        int y = 44;
        String title = "";
        for (String line : table) {
            Matcher row = ROW.matcher(line);
            title = row.matches() && !row.group(1).isBlank()
                    ? row.group(1).replace("`", "").strip()
                    : title;
            if (row.matches() && row.group(4) != null) {
                double ratio = Double.parseDouble(row.group(3));
                double target = Double.parseDouble(row.group(4));
                bars.append(String.format(
                        Locale.ROOT,
                        """
                <text x="470" y="%d" text-anchor="end">%s / %s</text>
                <rect x="%d" y="%d" width="%d" height="14" fill="%s"/><path d="M%d %dv18" stroke="#111" stroke-width="2"/>
                <text x="850" y="%d">%sx</text>
                """,
                        y,
                        title,
                        row.group(2).strip(),
                        Math.min(ZERO_X, x(ratio)),
                        y - 11,
                        Math.max(1, Math.abs(x(ratio) - ZERO_X)),
                        line.contains("missed") ? "#d9822b" : "#2a7f62",
                        x(target),
                        y - 13,
                        y,
                        row.group(3)));
                y += ROW_HEIGHT;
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
