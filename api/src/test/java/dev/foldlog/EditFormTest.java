package dev.foldlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.log.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Random saves in random spellings: the log must give back each byte, and log no more than what was changed. */
class EditFormTest {
    enum Kind {
        KEYED,
        KEYLESS,
        OBJECT,
        TDL
    }

    @Property(tries = 40, seed = "20270102")
    void theLogGivesBackEverySaveAndEveryRevertByteForByte(@ForAll Kind kind, @ForAll long seed) throws IOException {
        Random random = new Random(seed);
        List<Integer> rows =
                new ArrayList<>(IntStream.range(0, random.nextInt(8)).boxed().toList());
        Path directory = Files.createTempDirectory("foldlog-form");
        Path file =
                Files.writeString(directory.resolve(kind == Kind.TDL ? "db.tdl" : "db.json"), render(kind, rows, 0));
        try (Store store = Store.open(file, Stores.QUIET.noSync().noPublish().handEdits())) {
            Map<Long, String> past = new LinkedHashMap<>();
            int style = 0;
            for (int step = 0; step < 12; step++) {
                int dice = rows.size() < 2 ? 0 : random.nextInt(4);
                List<Integer> before = List.copyOf(rows);
                switch (dice) {
                    case 0 -> rows.add(random.nextInt(rows.size() + 1), 100 + step);
                    case 1 -> rows.remove(random.nextInt(rows.size()));
                    case 2 -> {
                        Integer moved = rows.remove(random.nextInt(rows.size()));
                        rows.add(random.nextInt(rows.size() + 1), moved);
                    }
                    default -> style = random.nextInt(6);
                }
                long head = store.publish();
                String text = render(kind, rows, style);
                Files.writeString(file, text);
                long seq = store.publish();

                assertThat(Stores.export(store.at(seq))).isEqualTo(text);
                List<Change> changes = new ArrayList<>();
                store.history(HistoryQuery.all().from(head + 1), changes::add);
                assertThat(changes).hasSize(rows.equals(before) ? 0 : 1);
                past.put(seq, text);
            }
            for (Map.Entry<Long, String> then : past.entrySet()) {
                store.revert(then.getKey());
                store.publish();
                assertThat(Files.readString(file).strip())
                        .isEqualTo(then.getValue().strip());
            }
            store.verify();
        } finally {
            Disk.deleteTree(directory);
        }
    }

    private static String render(Kind kind, List<Integer> rows, int style) {
        String line = style == 3 ? "\r\n" : "\n";
        if (kind == Kind.TDL) {
            String indent = " ".repeat(1 + style);
            return rows.stream()
                    .map(n -> (n % 2 == 0 ? "INSTALLER -name n" : "NOTE -text n") + n
                            + (style == 4 && n % 3 == 0 ? "  {" : " {") + line + indent + "EVENT -n " + n + line + "}")
                    .collect(Collectors.joining(
                            style == 5 ? line + line : line, style == 2 ? "# top" + line : "", line));
        }
        String indent = style == 0 ? "" : style == 1 ? "\t" : " ".repeat(style);
        String outer = style == 0 ? "" : line + indent;
        String inner = style == 0 ? "" : outer + indent;
        String items = rows.stream()
                .map(n -> (kind == Kind.OBJECT ? "\"k" + n + "\": " : "")
                        + "{" + (style >= 4 ? inner + indent : "") + (kind == Kind.KEYED ? "\"id\"" : "\"text\"")
                        + (style == 5 && n % 3 == 0 ? " : " : ": ") + "\"row " + n + "\"" + (style >= 4 ? inner : "")
                        + "}")
                .collect(Collectors.joining("," + inner, inner, outer));
        String container = kind == Kind.OBJECT ? "{" + items + "}" : "[" + items + "]";
        return kind == Kind.OBJECT
                ? container + line
                : "{" + outer + "\"v\": 1," + outer + "\"rows\": " + container + (style == 0 ? "" : line) + "}" + line;
    }
}
