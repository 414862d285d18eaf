package dev.foldlog.internal.compact;

import dev.foldlog.internal.disk.StoreDirectory;
import dev.foldlog.internal.lock.Holder;
import dev.foldlog.internal.lock.JobLock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What lets a process inside a job publish under the job's lock. Commands get it in {@code FOLDLOG_JOB}.
 *
 * @param token of the lock file
 * @param startNote the number of the publish note that the job started from
 */
public record JobPass(String token, long startNote) {
    public static final String VARIABLE = "FOLDLOG_JOB";

    /** Returns the pass for this store's lock among those in a variable's value. Jobs on several files may nest. */
    public static @Nullable JobPass find(StoreDirectory directory, @Nullable String passes) {
        String text = passes == null ? null : JobLock.readText(directory);
        String token = text == null ? "" : Holder.parse(text).map(Holder::token).orElse("");
        Matcher pass = Pattern.compile("(?:^| )" + Pattern.quote(token) + ":(\\d{1,18})")
                .matcher(String.valueOf(passes));
        return !token.isEmpty() && pass.find() ? new JobPass(token, Long.parseLong(pass.group(1))) : null;
    }

    public String text() {
        return token + ":" + startNote;
    }
}
