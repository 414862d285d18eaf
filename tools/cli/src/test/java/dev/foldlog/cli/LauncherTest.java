package dev.foldlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.testing.Programs;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherTest {
    @TempDir
    Path directory;

    @Test
    void tenFirstUsesAtOnceBuildOnceAndPrintOnlyData() throws Exception {
        List<Run> runs = Checkout.build();
        assertThat(runs).extracting(Run::exit).containsOnly(0);
        assertThat(runs.stream().map(run -> Integer.parseInt(run.out().strip())).sorted())
                .containsExactly(1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
        assertThat(runs)
                .filteredOn(run -> !run.err().isEmpty())
                .singleElement()
                .matches(run -> run.err().contains("building"));
    }

    /** A stand-in for Java prints what descriptor 9 is open on. A command holds its place in the line through that. */
    @Test
    void onAnOverloadedMachineAShortWriteLinesUpUnlessThatCouldHarmIt() throws Exception {
        Programs.require("flock");
        Run run = Checkout.shell(directory, """
                foldlog put db.json n 0
                mkdir -p stub/bin
                printf '#!/bin/sh\\nreadlink /proc/self/fd/9 | sed "s|$PWD/||; s|/log$||" | grep . || echo none\\n' >stub/bin/java
                chmod +x stub/bin/java
                export JAVA_HOME=$PWD/stub XDG_CACHE_HOME=/dev/null
                for each in $(seq $((4 * $(getconf _NPROCESSORS_ONLN) + 8))); do
                    nice -n 19 sh -c 'until [ -e done ] || [ ! -e db.json ]; do :; done' &
                done
                sleep 0.3
                foldlog put db.json n 1
                foldlog put db.json n 1 9>own.lock
                foldlog put db.json n @value
                foldlog put db.json n 1 --timeout 5
                foldlog get db.json n
                touch done && wait
                """);

        assertThat(run).isEqualTo(new Run(0, "db.json.foldlog\nown.lock\nnone\nnone\nnone\n", ""));
    }

    @Test
    void itWorksThroughALinkAndUnderTheCLocale() throws Exception {
        Run run = Checkout.shell(directory, """
            ln -s "$(command -v foldlog)" link
            export LC_ALL=C
            ./link put 'año 北京.json' ключ '"é"'
            cat 'año 北京.json'
            rm -r año*
            """);
        assertThat(run).isEqualTo(new Run(0, "{\n  \"ключ\": \"é\"\n}\n", ""));
    }

    @Test
    void aServerThatHasNotWrittenYetStillTakesInAnEditAtSigterm() throws Exception {
        Run run = Checkout.shell(directory, """
            foldlog put db.json a 1 && foldlog put db.json b 2
            foldlog serve db.json >url & until [ -s url ]; do sleep 0.05; done
            echo '{"a": 9, "b": 2}' >db.json
            kill $! && wait $!
            foldlog log db.json --actor outside
            """);
        assertThat(run.out()).hasLineCount(1).contains("\"key\":\"a\"", "\"value\":9");
        assertThat(run.err()).isEmpty();
    }

    @Test
    void requestsThatWaitAreAnsweredAtSigterm() throws Exception {
        Programs.require("curl");
        Run run = Checkout.shell(directory, """
            foldlog serve db.json >url & server=$!
            until [ -s url ]; do sleep 0.05; done
            printf '%s\\n' '{"op":"put","key":"k","value":1}' '{"op":"claim","collection":"q","wait":60}' \\
              '{"op":"log","from":3,"wait":60}' | curl -sS --data-binary @- "$(sed 's|/?|/v1/requests?|' url)" & client=$!
            until foldlog get db.json k >/dev/null 2>&1; do sleep 0.05; done
            kill $server && wait $server && wait $client
            """);
        assertThat(run).isEqualTo(new Run(0, """
            {"ok":true,"seq":2}
            {"ok":true,"seq":2,"items":[]}
            {"ok":true,"seq":2,"changes":[]}
            """, ""));
    }

    @Test
    void probeCountsTheSurvivorsAndLeavesNothing() throws Exception {
        assertThat(Checkout.shell(directory, "foldlog probe --processes 3 --writes 5"))
                .isEqualTo(new Run(0, "15 of 15 writes survived\n", ""));
        assertThat(directory).isEmptyDirectory();
    }
}
