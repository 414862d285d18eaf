package dev.foldlog.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.foldlog.testing.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

/**
 * An option counts as tested on a command if an {@link OnEachCommand} test covers the pair, or if a test spells both
 * out: as arguments of one call to {@link Run} or {@link Spawned}, or on one line of a {@link Checkout#shell} script.
 */
class OptionsAreTestedTest {
    private static final Path MODULE = Corpus.checkout().resolve("tools/cli");
    private static final Set<String> COMMANDS = Commands.all().getSubcommands().keySet();
    private static final Pattern SHELL_COMMAND = Pattern.compile("foldlog ([^\n;|&]*)");

    @Test
    void everyOptionOfEveryCommandIsUsedWithItByATest() throws IOException {
        Set<OptionUse> tested = spelledOut();
        new ClassFileImporter()
                .importPath(MODULE.resolve("target/test-classes")).stream()
                        .flatMap(type -> type.getMethods().stream())
                        .flatMap(method -> method.tryGetAnnotationOfType(OnEachCommand.class).stream())
                        .flatMap(OnEachCommand.Cases::of)
                        .forEach(tested::add);
        List<String> untested = OptionUse.possible()
                .filter(use -> !tested.contains(use) && !use.isExempt())
                .map(OptionUse::toString)
                .toList();

        assertThat(untested)
                .withFailMessage(
                        "No test uses these, and OptionUse.EXEMPTIONS does not list them:%n%s",
                        String.join("\n", untested))
                .isEmpty();
    }

    @Test
    void aliasesNegatedFormsAndHiddenOptionsNeedATestToo() {
        assertThat(OptionUse.possible().map(OptionUse::toString))
                .contains("queue --max-attempts", "init --no-hand-edits", "get --json");
    }

    @Test
    void everyExemptionGivesItsReasonAndIsOfAnOptionThatExists() {
        List<OptionUse> possible = OptionUse.possible().toList();
        assertThat(OptionUse.EXEMPTIONS).allSatisfy(exemption -> {
            assertThat(exemption.reason()).isNotBlank();
            assertThat(exemption.uses()).isSubsetOf(possible);
        });
    }

    private static Set<OptionUse> spelledOut() throws IOException {
        Set<OptionUse> uses = new HashSet<>();
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8);
                Stream<Path> tree = Files.walk(MODULE.resolve("src/test/java"))) {
            List<Path> sources =
                    tree.filter(path -> path.toString().endsWith(".java")).toList();
            JavacTask task = (JavacTask)
                    compiler.getTask(null, files, null, null, null, files.getJavaFileObjectsFromPaths(sources));
            for (CompilationUnitTree source : task.parse()) {
                new TreeScanner<Void, Void>() {
                    @Override
                    public Void visitMethodInvocation(MethodInvocationTree call, Void unused) {
                        commandLines(call).flatMap(OptionsAreTestedTest::uses).forEach(uses::add);
                        return super.visitMethodInvocation(call, null);
                    }
                }.scan(source, null);
            }
        }
        return uses;
    }

    private static Stream<List<String>> commandLines(MethodInvocationTree call) {
        String method = call.getMethodSelect().toString();
        List<String> literals = call.getArguments().stream()
                .filter(LiteralTree.class::isInstance)
                .map(argument -> String.valueOf(((LiteralTree) argument).getValue()))
                .toList();
        if (method.equals("Checkout.shell")) {
            return SHELL_COMMAND
                    .matcher(String.join("\n", literals))
                    .results()
                    .map(line -> List.of(line.group(1).split(" ", -1)));
        }
        return method.matches("(Run|Spawned)\\.\\w+") ? Stream.of(literals) : Stream.empty();
    }

    /** What follows {@code --} belongs to another program. */
    private static Stream<OptionUse> uses(List<String> words) {
        return words.stream()
                .filter(COMMANDS::contains)
                .limit(1)
                .flatMap(command ->
                        words.stream().takeWhile(word -> !word.equals("--")).map(word -> new OptionUse(command, word)));
    }
}
