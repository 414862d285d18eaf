package dev.foldlog.internal.compactor.share;

import dev.foldlog.internal.compactor.merge.SaveAuthor;
import dev.foldlog.internal.compactor.publish.PublishNotes;
import dev.foldlog.internal.log.disk.Machine;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.Holder;
import dev.foldlog.internal.log.lock.JobLock;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lets a process inside a job write and publish under the job's lock. Commands get it in {@code FOLDLOG_JOB}.
 *
 * @param token the token in the job's lock file
 * @param startSeq the seq of the state that the file showed when the job began
 */
public record JobPass(String token, long startSeq) {
    public static final String VARIABLE = "FOLDLOG_JOB";

    /** The name in {@code FILE.lock} while foldlog holds it only to write and publish, which is never for long. */
    static final String PUBLISHER = "foldlog publish";

    private static final @Nullable String PASSES = System.getenv(VARIABLE);

    /**
     * Returns the pass for this store's lock among those that this process was given. Jobs on several files may nest.
     */
    public static @Nullable JobPass inherited(StoreDirectory directory) {
        String token =
                PASSES == null ? "" : holder(directory).map(Holder::token).orElse("");
        if (token.isEmpty()) {
            return null;
        }
        Matcher pass = Pattern.compile("(?:^| )" + Pattern.quote(token) + ":(\\d{1,18})")
                .matcher(PASSES);
        return pass.find() ? new JobPass(token, Long.parseLong(pass.group(1))) : null;
    }

    /**
     * Returns the job that holds the lock, if any. A job in another container or on another host counts as running,
     * because there is no way to see whether it is alive.
     */
    public static Optional<Holder> runningJob(StoreDirectory directory) {
        return holder(directory)
                .filter(holder -> !holder.token().isEmpty() && !holder.name().equals(PUBLISHER))
                .filter(holder -> holder.seenAlive() || isUnseen(holder));
    }

    /** Returns whether the lock is held by anyone but a foldlog publisher, which only ever holds it briefly. */
    public static boolean isHeldForLong(StoreDirectory directory) {
        String text = JobLock.readText(directory);
        return text != null
                && Holder.parse(text)
                        .filter(holder -> holder.name().equals(PUBLISHER))
                        .isEmpty();
    }

    private static Optional<Holder> holder(StoreDirectory directory) {
        return Optional.ofNullable(JobLock.readText(directory)).flatMap(Holder::parse);
    }

    public String text() {
        return token + ":" + startSeq;
    }

    /**
     * Returns the job as the author of a save. If the file was published while the job ran, the job may have read
     * either version, so it is only known to have seen the first.
     */
    public SaveAuthor basis(StoreDirectory directory, boolean failed) {
        PublishNotes.Note published = PublishNotes.read(directory).lastPublished();
        return SaveAuthor.job(published != null && published.seq() > startSeq ? startSeq : Long.MAX_VALUE, failed);
    }

    private static boolean isUnseen(Holder holder) {
        String space = holder.fields().getOrDefault("space", "");
        return !holder.madeOnThisMachine() || (space.startsWith(Machine.bootId()) && !space.equals(Machine.pidSpace()));
    }
}
