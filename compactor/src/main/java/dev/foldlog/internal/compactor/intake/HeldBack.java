package dev.foldlog.internal.compactor.intake;

import dev.foldlog.internal.compactor.merge.OpenConflict;
import dev.foldlog.internal.compactor.merge.ShellWords;
import dev.foldlog.internal.projector.state.View;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Collectors;

/** The words for what an edit did not get. */
public final class HeldBack {
    private static final int MOST_NAMED = 3;

    private HeldBack() {}

    /** Names the conflicts that were listed after a seq, why, and how to accept them. Returns nothing if there are none. */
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
