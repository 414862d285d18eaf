package dev.foldlog.cli.terminal;

import java.util.ArrayList;
import java.util.List;

/**
 * Prints rows in aligned columns, for a person to read. The first rows set the widths, so that a long listing need not
 * fit in memory.
 */
public final class Table implements AutoCloseable {
    private static final int MEASURED_ROWS = 200;
    private static final int WIDEST_COLUMN = 40;

    private final Terminal terminal;
    private final int[] widths;
    private final List<String[]> waiting = new ArrayList<>();
    private boolean measuring = true;

    public Table(Terminal terminal, String... headings) {
        this.terminal = terminal;
        this.widths = new int[headings.length];
        row((Object[]) headings);
    }

    public void row(Object... cells) {
        String[] row = new String[cells.length];
        for (int i = 0; i < row.length; i++) {
            row[i] = Visible.text(String.valueOf(cells[i]));
            if (measuring) {
                widths[i] = Math.max(widths[i], Math.min(WIDEST_COLUMN, row[i].length()));
            }
        }
        waiting.add(row);
        if (!measuring || waiting.size() > MEASURED_ROWS) {
            flush();
        }
    }

    public void flush() {
        measuring = false;
        for (String[] row : waiting) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < row.length - 1; i++) {
                line.append(row[i]).append(" ".repeat(Math.max(0, widths[i] - row[i].length()) + 2));
            }
            terminal.print(line.append(row[row.length - 1]).toString().stripTrailing());
        }
        waiting.clear();
    }

    @Override
    public void close() {
        flush();
    }
}
