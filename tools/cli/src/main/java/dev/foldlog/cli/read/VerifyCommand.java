package dev.foldlog.cli.read;

import dev.foldlog.Store;
import dev.foldlog.Verification;
import dev.foldlog.cli.command.ReadCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.cli.terminal.Visible;
import dev.foldlog.error.DamagedException;
import dev.foldlog.protocol.Descriptions;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "verify",
        description = "Check every checksum, the hash chain, the checkpoints and the file.",
        footer = {"  foldlog verify mail.json", "  foldlog verify mail.backup --anchor \"$(cat anchor.txt)\" --strict"})
public final class VerifyCommand extends ReadCommand {
    @Option(
            names = "--anchor",
            paramLabel = "SEQ:HASH",
            description = "Check that history up to SEQ is what it was when this was taken. Repeat it for several.")
    List<String> anchors = new ArrayList<>();

    @Option(names = "--strict", description = "Fail on a torn tail, an erasure or a prune.")
    boolean strict;

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    @Override
    protected void read(Store store, Terminal terminal) {
        Verification result = store.verify(anchors.toArray(String[]::new));
        if (strict && (result.tornBytes() > 0 || !result.notices().isEmpty())) {
            throw new DamagedException("the chain holds, but --strict allows nothing to be missing: "
                    + (result.notices().isEmpty()
                            ? "the log ends in an unfinished write"
                            : String.join("; ", result.notices())));
        }
        if (json) {
            terminal.print(Descriptions.of(result));
            return;
        }
        terminal.print("ok: " + Visible.count(result.head(), "transaction") + ", head " + result.anchor());
        anchors.forEach(anchor -> terminal.print(
                "the anchor at seq " + anchor.substring(0, anchor.indexOf(':')).strip() + " holds"));
        result.notices().forEach(terminal::print);
        if (result.fileSeq().isEmpty()) {
            terminal.print("there is no file beside the log");
        } else if (result.fileSeq().getAsLong() < result.head()) {
            terminal.print("the file shows seq " + result.fileSeq().getAsLong());
        }
        if (result.tornBytes() > 0) {
            terminal.print("the log ends in an unfinished write of " + Visible.bytes(result.tornBytes())
                    + ", which the next writer sets aside");
        }
    }
}
