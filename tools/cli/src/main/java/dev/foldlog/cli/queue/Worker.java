package dev.foldlog.cli.queue;

import dev.foldlog.Answer;
import dev.foldlog.Claimed;
import dev.foldlog.Step;
import dev.foldlog.Steps;
import dev.foldlog.Store;
import dev.foldlog.WriteOptions;
import dev.foldlog.cli.command.UserCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.error.ConflictException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.threads.Threads;
import dev.foldlog.internal.format.json.JsonText;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Claims one item after another, and runs a command for each. */
record Worker(Store store, Plan plan, Terminal terminal, BooleanSupplier stopping) {
    private static final Duration LONGEST_BACKOFF = Duration.ofMinutes(5);
    private static final Duration TICK = Duration.ofMillis(50);

    /** What all workers of one {@code work} share. {@code grace} is how long a command may go on after a signal. */
    record Plan(
            Steps queue,
            List<String> command,
            Duration lease,
            Duration backoff,
            Duration grace,
            byte @Nullable [] keep,
            boolean drain) {}

    void run() throws InterruptedException {
        Predicate<Answer.Claims> over = empty -> stopping.getAsBoolean() || (plan.drain && !empty.mayGetMore());
        while (!stopping.getAsBoolean()) {
            Answer.Claims claims = store.awaitClaim(
                            WriteOptions.none(), plan.queue.claim(1, plan.lease), Duration.ofDays(1), over)
                    .last(Answer.Claims.class);
            if (claims.items().isEmpty() && over.test(claims)) {
                return;
            }
            for (Claimed<byte[]> item : claims.items()) {
                try {
                    work(item, item.receipt());
                } catch (ConflictException lost) {
                    terminal.warn(lost.getMessage());
                }
            }
        }
    }

    private void work(Claimed<byte[]> item, String receipt) throws InterruptedException {
        Process process;
        try {
            process = start(item);
        } catch (InvalidInputException cannotRun) {
            apply(Step.release(receipt));
            throw cannotRun;
        }
        try {
            keepAlive(process, receipt);
        } finally {
            if (process.isAlive()) {
                stop(process);
            }
        }
        if (process.exitValue() == 0) {
            apply(Step.ack(receipt, plan.keep));
        } else if (stopping.getAsBoolean()) {
            apply(Step.release(receipt));
        } else {
            String reason = "exit " + process.exitValue();
            terminal.warn("attempt " + item.attempt() + " at " + JsonText.quoted(item.key()) + " ended with " + reason);
            Duration delay = plan.backoff.multipliedBy(1L << Math.min(20, item.attempt() - 1));
            Duration longest = Collections.max(List.of(LONGEST_BACKOFF, plan.backoff));
            apply(Step.nack(receipt, Collections.min(List.of(delay, longest)), reason));
        }
    }

    private Process start(Claimed<byte[]> item) {
        ProcessBuilder builder = UserCommand.builder(plan.command).redirectInput(ProcessBuilder.Redirect.PIPE);
        builder.environment().put("FOLDLOG_KEY", item.key().replace('\0', ' '));
        builder.environment().put("FOLDLOG_ATTEMPT", Long.toString(item.attempt()));
        Process process = UserCommand.start(builder, null);
        // The input is written on another thread. If the command does not read it, the write blocks, and this thread
        // must stay free to extend the lease.
        Threads.daemon("foldlog-input", () -> {
                    try (OutputStream in = process.getOutputStream()) {
                        in.write(item.value());
                        in.write('\n');
                    } catch (IOException expected) {
                        // The command has closed its input. That is no error; its exit code says whether it succeeded.
                    }
                })
                .start();
        return process;
    }

    private void keepAlive(Process process, String receipt) throws InterruptedException {
        long extendedNanos = System.nanoTime();
        long graceFromNanos = extendedNanos;
        while (!process.waitFor(TICK.toMillis(), TimeUnit.MILLISECONDS)) {
            if (!stopping.getAsBoolean()) {
                graceFromNanos = System.nanoTime();
            } else if (Duration.ofNanos(System.nanoTime() - graceFromNanos).compareTo(plan.grace) > 0) {
                return;
            }
            if (System.nanoTime() - extendedNanos > plan.lease.toNanos() / 3) {
                extendedNanos = System.nanoTime();
                apply(Step.extend(receipt, plan.lease));
            }
        }
    }

    private static void stop(Process process) throws InterruptedException {
        List<ProcessHandle> tree = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList();
        tree.forEach(ProcessHandle::destroy);
        process.waitFor(2, TimeUnit.SECONDS);
        tree.forEach(ProcessHandle::destroyForcibly);
        process.waitFor();
    }

    private void apply(Step step) {
        store.apply(WriteOptions.none(), List.of(step));
    }
}
