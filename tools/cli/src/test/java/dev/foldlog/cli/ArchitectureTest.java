package dev.foldlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaCall;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.properties.HasOwner;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes") && !location.contains("test-support"))
            .importPackages("dev.foldlog");

    /** From the bottom up: each may use only those before it. */
    private static final List<String> MODULES =
            List.of("base", "log-store", "format", "projector", "writer", "compactor", "api", "kafka", "tools");

    @Test
    void eachModuleUsesOnlyThoseBelowIt() {
        assertThat(CLASSES).isNotEmpty();
        CLASSES.forEach(user -> user.getDirectDependenciesFromSelf().stream()
                .filter(use -> CLASSES.contain(use.getTargetClass().getName()))
                .forEach(use -> assertThat(rank(use.getTargetClass()))
                        .as(use.getDescription())
                        .isLessThanOrEqualTo(rank(user))));
    }

    @Test
    void textFormatsKnowNothingOfStores() {
        ArchRuleDefinition.noClasses()
                .that()
                .resideInAPackage("dev.foldlog.internal.format..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.foldlog.internal.log..")
                .check(CLASSES);
    }

    @Test
    void noPackagesLieInACircle() {
        SlicesRuleDefinition.slices()
                .matching("dev.(**)")
                .should()
                .beFreeOfCycles()
                .check(CLASSES);
    }

    @Test
    void eachInternalPackageShowsItsModule() {
        CLASSES.stream()
                .filter(type -> type.getPackageName().contains(".internal."))
                .forEach(type -> assertThat(type.getPackageName() + ".")
                        .startsWith("dev.foldlog.internal."
                                + MODULES.get(rank(type)).replace("log-store", "log") + "."));
    }

    /**
     * The few internal types that they share with the library handle text, threads and temporary files, and never a
     * store.
     */
    @Test
    void theToolsAreClientsOfThePublicApi() {
        assertThat(CLASSES.stream()
                        .filter(user -> MODULES.get(rank(user)).equals("tools"))
                        .flatMap(user -> user.getDirectDependenciesFromSelf().stream())
                        .map(use -> use.getTargetClass().getBaseComponentType())
                        .filter(type -> type.getPackageName().startsWith("dev.foldlog.internal."))
                        .map(JavaClass::getSimpleName)
                        .distinct())
                .isSubsetOf(
                        "Advice",
                        "ByteSink",
                        "ChronicleRuntime",
                        "Disk",
                        "Json",
                        "JsonText",
                        "JsonValidator",
                        "Limits",
                        "Pointer",
                        "SourceText",
                        "Threads");
    }

    @Test
    void noNameStandsForTwoTypes() {
        assertThat(CLASSES.stream()
                        .filter(type -> !type.isAnonymousClass()
                                && !type.getSimpleName().equals("package-info"))
                        .map(JavaClass::getSimpleName))
                .doesNotHaveDuplicates();
    }

    @Test
    void onlyThreadsMakesThreads() {
        ArchRuleDefinition.noClasses()
                .that()
                .doNotHaveSimpleName("Threads")
                .should()
                .callConstructorWhere(JavaCall.Predicates.target(
                        HasOwner.Predicates.With.owner(JavaClass.Predicates.equivalentTo(Thread.class))))
                .check(CLASSES);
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
