package dev.foldlog.cli.read;

import dev.foldlog.Verification;
import dev.foldlog.cli.command.ReadCommand;
import dev.foldlog.cli.terminal.Terminal;
import dev.foldlog.cli.terminal.Visible;
import dev.foldlog.internal.protocol.Descriptions;
import dev.foldlog.internal.store.Inspection;
import dev.foldlog.internal.store.StoreReader;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "verify",
        description = "Check every checksum, the hash chain, the checkpoints and the file.",
        footer = "  foldlog verify mail.json")
public final class VerifyCommand extends ReadCommand {
    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    @Override
    protected boolean mentionsEdits() {
        return false;
    }

    @Override
    protected void read(StoreReader reader, Terminal terminal) {
        Verification result = Inspection.verify(reader);
        if (json) {
            terminal.print(Descriptions.of(result));
            return;
        }
        terminal.print("ok: " + Visible.count(result.head(), "transaction") + ", head " + result.anchor());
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
