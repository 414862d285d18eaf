package dev.foldlog.bench.work;

import dev.foldlog.bench.engine.FoldlogEngine;
import dev.foldlog.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A hundred {@code increment} commands on one record. */
public final class Crowd {
    private static final int COMMANDS = 100;

    private Crowd() {}

    public static List<Row> rows() {
        return List.of(Row.of("crowd", "100 `increment` commands at once", Row.TIME, increments(true))
                .against("one after another", 1, increments(false)));
    }

    private static Row.Trial increments(boolean atOnce) {
        return (directory, length) -> {
            Path file = Files.writeString(FoldlogEngine.file(directory), "{\"n\":0}");
            Programs.output(Interfaces.installed(), "init", file);
            ProcessBuilder increment =
                    Interfaces.command("increment", directory).redirectOutput(ProcessBuilder.Redirect.DISCARD);
            increment.command().addAll(List.of("n", ""));
            List<Process> started = new ArrayList<>();
            long start = System.nanoTime();
            for (int i = 0; i < COMMANDS; i++) {
                started.add(increment.start());
                if (!atOnce) {
                    started.get(i).waitFor();
                }
            }
            for (Process process : started) {
                Row.check(process.waitFor(), 0);
            }
            Row.Sample sample = Row.Sample.since(start, 1);
            Row.check(Long.parseLong(Files.readString(file).replaceAll("\\D", "")), COMMANDS);
            return sample;
        };
    }
}
