package dev.foldlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.testing.Programs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LockCommandTest {
    @TempDir
    Path directory;

    @Test
    void aLegacyProgramIsMadeSafeAndCommandsInsideDoNotWait() throws Exception {
        assertThat(Checkout.shell(directory, """
            echo '{"old":1}' >db.json
            foldlog put db.json late 2 --no-publish
            foldlog lock db.json --name legacy -- sh -ec '
                cat db.json
                foldlog put db.json inside 3 --timeout 0
                foldlog lock db.json --name nested --timeout 0 -- cat db.json
                echo "{\\"late\\":2}" >db.json'
            cat db.json
            foldlog lock db.json --name failing -- sh -c 'echo {} >db.json; exit 7' 2>/dev/null || echo "exit $?"
            cat db.json
            foldlog conflicts db.json | wc -l
            """)).isEqualTo(new Run(0, """
            {"old":1,"late":2}
            {"old":1,"late":2}
            {"late":2,"inside":3}
            exit 7
            {"late":2,"inside":3}
            2
            """, ""));
    }

    @Test
    void anEditThatACommandInsideTakesInIsCreditedToTheJob() throws Exception {
        Run run = Checkout.shell(directory, """
            echo '{"a":1}' >db.json
            foldlog lock db.json --actor 'the admin' --note 'x:y z' -- sh -c 'sed -i s/1/2/ db.json; foldlog put db.json b 3'
            foldlog log db.json --key a --from 2
            """);
        assertThat(run.out()).hasLineCount(1).contains("\"actor\":\"the admin\"", "\"note\":\"x:y z\"");
    }

    @Test
    void killingTheLockDoesNotFreeItWhileItsCommandLives() throws Exception {
        Run run = Checkout.shell(directory, """
            foldlog lock db.json --name survivor -- sh -c 'kill -9 $PPID; touch started; until [ -e stop ]; do sleep 0.05; done' &
            until [ -e started ]; do sleep 0.05; done
            foldlog lock db.json --name second --timeout 0 -- true || echo "exit $?"
            touch stop
            foldlog lock db.json --name third -- echo free
            """);
        assertThat(run.out()).isEqualTo("exit 5\nfree\n");
        assertThat(run.err()).contains("held by pid", "survivor", "broke");
    }

    @Test
    void aGroupWritableFileWorksForTwoUsers() throws Exception {
        Programs.requirePermitted("setpriv", "--reuid", "4001", "true");
        Run run = Checkout.shell(directory, """
            cp -R "$(dirname "$(command -v foldlog)")"/.build/build-* tool
            mkdir shared closed
            echo '{}' | tee shared/db.json >closed/db.json
            chgrp -R 4000 shared && chmod 775 shared && chmod 660 shared/db.json && chmod -R a+rX . && chmod o= shared/db.json
            as() { user=$1; shift; setpriv --reuid $user --regid $user --groups 4000 tool/bin/foldlog "$@"; }
            umask 077
            for user in 4001 4002 4001; do as $user increment shared/db.json n '' && as $user compact shared/db.json 2>/dev/null; done
            stat -c '%a %g' shared/db.json
            as 4001 put closed/db.json k 1
            """);
        assertThat(run.out()).isEqualTo("1\n2\n3\n660 4000\n");
        run.failed(1, "permission denied", "closed");
    }
}
