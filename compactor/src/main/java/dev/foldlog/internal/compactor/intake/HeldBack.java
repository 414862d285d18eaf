package dev.foldlog.internal.compactor.intake;

import dev.foldlog.internal.compactor.merge.OpenConflict;
import dev.foldlog.internal.compactor.merge.ShellWords;
import dev.foldlog.internal.projector.state.View;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Collectors;

/** Words the warning about the changes of an edit that were held back. */
public final class HeldBack {
    private static final int MOST_NAMED = 3;

    private HeldBack() {}

    /**
     * Returns a warning that names the conflicts listed after a seq, with their reasons and the commands that accept
     * them; or nothing if there are none.
     */
    public static Optional<String> since(View view, long seq, Path file) {
        long count = OpenConflict.since(view, seq).count();
        if (count == 0) {
            return Optional.empty();
        }
        String named = OpenConflict.since(view, seq)
                .limit(MOST_NAMED)
                .map(conflict -> conflict.describe() + " is held back (" + conflict.reason() + "); to accept it, run `"
                        + conflict.acceptCommand(file) + "`")
                .collect(Collectors.joining("; "));
        return Optional.of(file + " was edited, and " + named
                + (count <= MOST_NAMED
                        ? ""
                        : "; so are " + (count - MOST_NAMED) + " more, which `foldlog conflicts "
                                + ShellWords.quote(file.toString()) + "` lists, and with --accept accepts")
                + ". With `foldlog edit`, or after `foldlog init --hand-edits`, no edit is taken for an old copy");
    }
}
