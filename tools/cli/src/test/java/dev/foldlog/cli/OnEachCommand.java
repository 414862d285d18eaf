package dev.foldlog.cli;

import dev.foldlog.cli.command.Subcommand;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsProvider;
import org.junit.jupiter.params.provider.ArgumentsSource;
import org.junit.jupiter.params.support.ParameterDeclarations;

/** Runs a test, whose parameters are a command and an option, for each command that picocli says has the option. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "{0} {1}")
@ArgumentsSource(OnEachCommand.Cases.class)
@interface OnEachCommand {
    /** The spellings of the option. */
    String[] with();

    /** Narrows the commands, where others have an option of the same name and another meaning. */
    Class<? extends Subcommand> of() default Subcommand.class;

    /** Turns the annotation into the test's arguments. */
    final class Cases implements ArgumentsProvider {
        static Stream<OptionUse> of(OnEachCommand selection) {
            return OptionUse.possible()
                    .filter(use -> List.of(selection.with()).contains(use.option())
                            && selection
                                    .of()
                                    .isInstance(Commands.named(use.command()).getCommand())
                            && !use.isExempt());
        }

        @Override
        public Stream<Arguments> provideArguments(ParameterDeclarations parameters, ExtensionContext context) {
            return of(context.getRequiredTestMethod().getAnnotation(OnEachCommand.class))
                    .map(use -> Arguments.of(use.command(), use.option()));
        }
    }
}
