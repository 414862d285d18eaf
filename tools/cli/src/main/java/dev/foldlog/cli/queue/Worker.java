package dev.foldlog.cli.queue;

import dev.foldlog.internal.writer.operation.LeasedItem;

import dev.foldlog.cli.command.UserCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.error.ConflictException;
import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.api.store.OpenStore;
import dev.foldlog.internal.api.store.Queues;
import dev.foldlog.internal.base.threads.Patience;
import dev.foldlog.internal.base.threads.Threads;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.writer.operation.Operation;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.queue.Claim;
import dev.foldlog.internal.writer.queue.Lease;
import dev.foldlog.internal.writer.operation.Receipt;
import dev.foldlog.internal.writer.request.Request;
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
final class Worker {
    private static final Duration LONGEST_BACKOFF = Duration.ofMinutes(5);
    private static final Duration TICK = Duration.ofMillis(50);

    /** What all workers of one {@code work} share. {@code grace} is how long a command may go on after a signal. */
    record Plan(
            Pointer collection,
            List<String> command,
            Duration lease,
            Duration backoff,
            Duration grace,
            byte @Nullable [] keep,
            boolean drain) {}

    private final OpenStore store;
    private final Plan plan;
    private final Terminal terminal;
    private final BooleanSupplier stopping;

    Worker(OpenStore store, Plan plan, Terminal terminal, BooleanSupplier stopping) {
        this.store = store;
        this.plan = plan;
        this.terminal = terminal;
        this.stopping = stopping;
    }

    void run() throws InterruptedException {
        Request claim = request(new Claim(plan.collection, Lease.millis(plan.lease), 1));
        Predicate<Result.Leased> over = empty -> stopping.getAsBoolean() || (plan.drain && empty.nextWakeMillis() == 0);
        while (!stopping.getAsBoolean()) {
            Result.Leased leased =
                    Queues.claim(store, claim, Duration.ofDays(1), over).last(Result.Leased.class);
            if (leased.items().isEmpty() && over.test(leased)) {
                return;
            }
            for (LeasedItem item : leased.items()) {
                try {
                    work(item, item.receipt());
                } catch (ConflictException lost) {
                    terminal.warn(lost.getMessage());
                }
            }
        }
    }

    private void work(LeasedItem item, Receipt receipt) throws InterruptedException {
        Process process;
        try {
            process = start(item);
        } catch (InvalidInputException cannotRun) {
            store.write(request(Lease.release(receipt)));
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
            store.write(request(Lease.ack(receipt, plan.keep)));
        } else if (stopping.getAsBoolean()) {
            store.write(request(Lease.release(receipt)));
        } else {
            String reason = "exit " + process.exitValue();
            terminal.warn("attempt " + item.attempt() + " at " + JsonText.quoted(item.key()) + " ended with " + reason);
            Duration delay = plan.backoff.multipliedBy(1L << Math.min(20, item.attempt() - 1));
            store.write(request(Lease.nack(
                    receipt,
                    Collections.min(List.of(delay, Collections.max(List.of(LONGEST_BACKOFF, plan.backoff)))),
                    reason)));
        }
    }

    private Process start(LeasedItem item) {
        ProcessBuilder builder = UserCommand.builder(plan.command).redirectInput(ProcessBuilder.Redirect.PIPE);
        builder.environment().put("FOLDLOG_KEY", item.key().replace('\0', ' '));
        builder.environment().put("FOLDLOG_ATTEMPT", Long.toString(item.attempt()));
        Process process = UserCommand.start(builder);
        // A command that does not read must not keep the lease from being extended.
        Threads.daemon("foldlog-input", () -> {
                    try (OutputStream in = process.getOutputStream()) {
                        in.write(item.value());
                        in.write('\n');
                    } catch (IOException expected) {
                        // It has no use for its input, and its exit code says the rest.
                    }
                })
                .start();
        return process;
    }

    private void keepAlive(Process process, Receipt receipt) throws InterruptedException {
        long extendedNanos = System.nanoTime();
        Patience grace = null;
        while (!process.waitFor(TICK.toMillis(), TimeUnit.MILLISECONDS) && (grace == null || grace.pause())) {
            if (System.nanoTime() - extendedNanos > plan.lease.toNanos() / 3) {
                extendedNanos = System.nanoTime();
                store.write(request(Lease.extend(receipt, plan.lease)));
            }
            grace = grace == null && stopping.getAsBoolean() ? new Patience(plan.grace) : grace;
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

    private Request request(Operation operation) {
        return new Request(List.of(operation), store.reader().settings().origin(), null);
    }
}
