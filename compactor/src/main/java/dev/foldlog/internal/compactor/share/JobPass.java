package dev.foldlog.internal.compactor.share;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.foldlog.internal.compactor.merge.SaveAuthor;
import dev.foldlog.internal.compactor.publish.PublishNotes;
import dev.foldlog.internal.log.disk.Machine;
import dev.foldlog.internal.log.disk.StoreDirectory;
import dev.foldlog.internal.log.lock.Holder;
import dev.foldlog.internal.log.lock.JobLock;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lets a process inside a job write and publish under the job's lock. Commands get it in {@code FOLDLOG_JOB}.
 *
 * @param token the token in the job's lock file
 * @param startSeq the seq of the state that the file showed when the job began
 * @param actor who the history names for the job's changes, whichever process takes them in; null for the default
 * @param note the remark that the history gives them, or null
 */
public record JobPass(
        String token,
        long startSeq,
        @Nullable String actor,
        @Nullable String note) {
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
        Matcher pass = Pattern.compile(
                        "(?:^| )" + Pattern.quote(token) + ":(\\d{1,18})(?::a=([^ :]*))?(?::n=([^ :]*))?")
                .matcher(PASSES);
        return pass.find()
                ? new JobPass(token, Long.parseLong(pass.group(1)), decoded(pass.group(2)), decoded(pass.group(3)))
                : null;
    }

    private static @Nullable String decoded(@Nullable String text) {
        return text == null ? null : URLDecoder.decode(text, UTF_8);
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

    /**
     * Returns whether the lock is held for long, by a program that may be alive and that did not start this process.
     */
    public static boolean isHeldAgainstUs(StoreDirectory directory) {
        boolean dead = holder(directory)
                .filter(holder -> holder.madeOnThisMachine() && !holder.seenAlive())
                .isPresent();
        return !dead && isHeldForLong(directory) && inherited(directory) == null;
    }

    private static Optional<Holder> holder(StoreDirectory directory) {
        return Optional.ofNullable(JobLock.readText(directory)).flatMap(Holder::parse);
    }

    public String text() {
        return token + ":" + startSeq + (actor == null ? "" : ":a=" + URLEncoder.encode(actor, UTF_8))
                + (note == null ? "" : ":n=" + URLEncoder.encode(note, UTF_8));
    }

    /**
     * Returns the job as the author of a save. If the file was published while the job ran, the job may have read
     * either version, so it is only known to have seen the first.
     */
    public SaveAuthor basis(StoreDirectory directory, boolean failed) {
        PublishNotes.Note published = PublishNotes.read(directory).lastPublished();
        long seenSeq = published != null && published.seq() > startSeq ? startSeq : Long.MAX_VALUE;
        return SaveAuthor.job(seenSeq, failed, actor, note);
    }

    private static boolean isUnseen(Holder holder) {
        String space = holder.fields().getOrDefault("space", "");
        return !holder.madeOnThisMachine() || (space.startsWith(Machine.bootId()) && !space.equals(Machine.pidSpace()));
    }
}
