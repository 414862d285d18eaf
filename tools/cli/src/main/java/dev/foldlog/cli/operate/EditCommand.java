package dev.foldlog.cli.operate;

import dev.foldlog.cli.terminal.Terminal;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
        name = "edit",
        description = "Open the file in $VISUAL or $EDITOR. All that you change applies, deletions too.",
        footer = {"  foldlog edit mail.json", "  EDITOR='code --wait' foldlog edit mail.json --exclusive"})
public final class EditCommand extends JobCommand {
    @Override
    public int run(Terminal terminal) throws InterruptedException {
        String editor = Stream.of("VISUAL", "EDITOR")
                .map(System::getenv)
                .filter(value -> value != null && !value.isBlank())
                .findFirst()
                .orElse("vi");
        // The variable may hold options too, so a shell reads it, as it does for git. The path stays one argument.
        String path = file.toAbsolutePath().toString();
        int exitCode = runJob("edit", List.of("sh", "-c", editor + " \"$@\"", editor, path), terminal);
        if (exitCode != 0) {
            terminal.say(
                    "the editor exited with " + exitCode + "; anything that it saved was taken in, except deletions");
        }
        return exitCode;
    }
}
