package dev.foldlog.cli;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;

/** One spelling of an option, on one command. */
record OptionUse(String command, String option) {
    /** An option that some commands inherit although it can do nothing there, so that there is no effect to test. */
    record Exemption(String option, List<String> commands, String reason) {
        Stream<OptionUse> uses() {
            return commands.stream().map(command -> new OptionUse(command, option));
        }
    }

    static final List<Exemption> EXEMPTIONS = List.of(
            new Exemption(
                    "--no-publish",
                    List.of("compact", "edit", "lock", "prune", "erase", "repair"),
                    "their work is not done until the file shows it"),
            new Exemption("--actor", List.of("compact"), "it logs only the edits of others"),
            new Exemption("--note", List.of("compact"), "it logs only the edits of others"),
            new Exemption("--force", List.of("increment"), "adding to a number never replaces a collection"),
            new Exemption("--json", List.of("claim"), "it prints its items as JSON Lines in any case"));

    /** Returns all that picocli accepts, with aliases, negated forms and hidden options. */
    static Stream<OptionUse> possible() {
        return Commands.all().getSubcommands().values().stream().flatMap(OptionUse::of);
    }

    private static Stream<OptionUse> of(CommandLine command) {
        return command.getCommandSpec().options().stream()
                .flatMap(option -> Arrays.stream(option.names())
                        .flatMap(name -> option.negatable()
                                ? Stream.of(
                                        name,
                                        command.getNegatableOptionTransformer()
                                                .makeNegative(name, command.getCommandSpec()))
                                : Stream.of(name)))
                .map(name -> new OptionUse(command.getCommandName(), name));
    }

    boolean isExempt() {
        return EXEMPTIONS.stream().flatMap(Exemption::uses).anyMatch(this::equals);
    }

    @Override
    public String toString() {
        return command + " " + option;
    }
}
