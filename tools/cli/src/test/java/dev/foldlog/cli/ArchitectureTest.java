package dev.foldlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes") && !location.contains("test-support"))
            .importPackages("dev.foldlog");

    /** Each may use only those before it. */
    private static final List<String> MODULES =
            List.of("base", "log-store", "format", "projector", "writer", "compactor", "api", "kafka", "tools");

    @Test
    void eachModuleUsesOnlyThoseAboveIt() {
        assertThat(CLASSES).isNotEmpty();
        CLASSES.forEach(user -> user.getDirectDependenciesFromSelf().stream()
                .filter(use -> CLASSES.contain(use.getTargetClass().getName()))
                .forEach(use -> assertThat(rank(use.getTargetClass()))
                        .as(use.getDescription())
                        .isLessThanOrEqualTo(rank(user))));
    }

    @Test
    void onlySegmentsKnowOfChronicle() {
        ArchRuleDefinition.noClasses()
                .that()
                .resideOutsideOfPackage("..segment")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("net.openhft..")
                .check(CLASSES);
    }

    @Test
    void thePublicApiShowsNoInternalType() {
        CLASSES.stream()
                .filter(type -> type.getPackageName().equals("dev.foldlog")
                        && type.reflect().getCanonicalName() != null
                        && Modifier.isPublic(type.reflect().getModifiers()))
                .flatMap(type -> Arrays.stream(type.reflect().getMethods()))
                .forEach(method -> assertThat(method.toGenericString()).doesNotContain(".internal."));
    }

    private static int rank(JavaClass type) {
        String place = type.getSource().orElseThrow().getUri().toString();
        return IntStream.range(0, MODULES.size())
                .filter(i -> place.matches(".*[/-]" + MODULES.get(i) + "/(\\w+/)?target/.*"))
                .max()
                .orElseThrow();
    }
}
