package dev.foldlog.bench;

import dev.foldlog.bench.work.Row;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/** A row with the samples of each of its contenders. */
record Measured(Row row, List<List<Row.Sample>> samples) {
    static final String HEADER =
            "| Work | foldlog | Peer | Peer's | Ratio (spread) | Target |\n|---|--:|---|--:|--:|--:|";

    Row.Sample median(int contender) {
        List<Row.Sample> sorted = samples.get(contender).stream()
                .sorted(Comparator.comparingDouble(Row.Sample::rate))
                .toList();
        return sorted.get(sorted.size() / 2);
    }

    double ratio(int peer) {
        return median(0).rate() / median(peer).rate();
    }

    /** Returns a line of Markdown for each peer. The spread is that of the ratios within single repeats. */
    List<String> lines() {
        List<String> lines = new ArrayList<>(
                samples.size() > 1 ? List.of() : List.of("| " + row.title() + " | " + rate(0) + " | | | | |"));
        for (int i = 1; i < samples.size(); i++) {
            int peer = i;
            DoubleSummaryStatistics spread = IntStream.range(0, samples.get(0).size())
                    .mapToDouble(repeat -> samples.get(0).get(repeat).rate()
                            / samples.get(peer).get(repeat).rate())
                    .summaryStatistics();
            double target = row.contenders().get(peer).target();
            String foldlog = peer == 1 ? row.title() + " | " + rate(0) : " | ";
            String ratio = figure(ratio(peer)) + "x (" + figure(spread.getMin()) + "-" + figure(spread.getMax()) + ")";
            String goal = target == 0 ? "" : figure(target) + "x" + (ratio(peer) < target ? ", **missed**" : "");
            String label = row.contenders().get(peer).label();
            lines.add("| " + String.join(" | ", foldlog, label, rate(peer), ratio, goal) + " |");
        }
        return lines;
    }

    private String rate(int contender) {
        Row.Sample median = median(contender);
        double rate = median.rate();
        String shown = row.unit().equals(Row.TIME)
                ? (rate < 1 ? figure(1 / rate) + " s" : figure(1000 / rate) + " ms")
                : (rate >= 1e6 ? figure(rate / 1e6) + " M" : rate >= 1e3 ? figure(rate / 1e3) + " k" : figure(rate))
                        + (contender == 0 ? " " + row.unit() + "/s" : "");
        return shown + (median.remark().isEmpty() ? "" : " (" + median.remark() + ")");
    }

    static String figure(double number) {
        return new BigDecimal(number)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }
}
