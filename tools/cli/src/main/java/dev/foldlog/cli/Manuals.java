package dev.foldlog.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import picocli.AutoComplete;
import picocli.CommandLine;

/** Writes the man pages and the shell completion from the commands' own help, when the archive is built. */
public final class Manuals {
    private Manuals() {}

    public static void main(String[] arguments) throws IOException {
        CommandLine root = Commands.all();
        Path completions = Files.createDirectories(Path.of(arguments[0], "bash-completion", "completions"));
        Files.writeString(completions.resolve("foldlog"), AutoComplete.bash("foldlog", root));
        Path pages = Files.createDirectories(Path.of(arguments[0], "man", "man1"));
        Files.writeString(pages.resolve("foldlog.1"), page("foldlog", root));
        for (CommandLine command : root.getSubcommands().values()) {
            String name = "foldlog-" + command.getCommandName();
            Files.writeString(pages.resolve(name + ".1"), page(name, command));
        }
    }

    private static String page(String name, CommandLine command) {
        CommandLine.Model.CommandSpec spec = command.getCommandSpec();
        StringBuilder page = new StringBuilder(".TH " + name.toUpperCase(Locale.ROOT) + " 1\n.SH NAME\n" + name
                + " \\- " + text(spec.usageMessage().description()));
        page.append(".SH SYNOPSIS\n").append(text(command.getHelp().synopsis(0).strip()));
        page.append(spec.subcommands().isEmpty() ? ".SH OPTIONS\n" : ".SH COMMANDS\n");
        spec.subcommands()
                .forEach((word, each) ->
                        item(page, word, each.getCommandSpec().usageMessage().description()));
        spec.positionalParameters().forEach(parameter -> item(page, parameter.paramLabel(), parameter.description()));
        for (CommandLine.Model.OptionSpec option : spec.options()) {
            if (!option.hidden()) {
                String label = option.typeInfo().isBoolean() ? "" : " " + option.paramLabel();
                item(page, String.join(", ", option.names()) + label, option.description());
            }
        }
        return page.append(spec.subcommands().isEmpty() ? ".SH EXAMPLES\n.nf\n" : ".SH NOTES\n.nf\n")
                .append(text(spec.usageMessage().footer()))
                .toString();
    }

    private static void item(StringBuilder page, String term, String[] description) {
        page.append(".TP\n").append(text(term)).append(text(description));
    }

    private static String text(String... lines) {
        return Arrays.stream(lines)
                .map(line -> "\\&"
                        + line.replace("%n", "")
                                .replace("\\", "\\e")
                                .replace("-", "\\-")
                                .replace("'", "\\(aq") + "\n")
                .collect(Collectors.joining());
    }
}
