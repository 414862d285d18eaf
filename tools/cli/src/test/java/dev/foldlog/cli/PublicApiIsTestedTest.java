package dev.foldlog.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.foldlog.internal.log.disk.Disk;
import dev.foldlog.testing.Corpus;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Reads the compiled tests of every module, which Maven builds before it comes to this one. */
class PublicApiIsTestedTest {
    private static final Set<String> PUBLIC_PACKAGES = Set.of("dev.foldlog", "dev.foldlog.error");

    @Test
    void everyPublicMethodAndConstructorIsCalledByATest() throws IOException {
        List<JavaCodeUnit> api = classesAndTests().stream()
                .filter(type -> PUBLIC_PACKAGES.contains(type.getPackageName()) && isPublic(type) && !isTest(type))
                .flatMap(type -> type.getCodeUnits().stream())
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC) && !isGenerated(member))
                .toList();
        List<String> untested = api.stream()
                .filter(member -> member.getAccessesToSelf().stream().noneMatch(call -> isTest(call.getOriginOwner())))
                .map(JavaCodeUnit::getFullName)
                .sorted()
                .toList();

        assertThat(api).map(JavaCodeUnit::getName).contains("open", "exitCode");
        assertThat(untested)
                .withFailMessage("No test calls:%n%s", String.join("\n", untested))
                .isEmpty();
    }

    private static JavaClasses classesAndTests() throws IOException {
        Path root = Corpus.checkout();
        return new ClassFileImporter()
                .importPaths(Stream.concat(Disk.list(root).stream(), Disk.list(root.resolve("tools")).stream())
                        .flatMap(module ->
                                Stream.of(module.resolve("target/classes"), module.resolve("target/test-classes")))
                        .filter(Files::isDirectory)
                        .toList());
    }

    private static boolean isTest(JavaClass type) {
        return type.getSource().orElseThrow().getUri().toString().contains("/target/test-classes/");
    }

    private static boolean isPublic(JavaClass type) {
        return type.getModifiers().contains(JavaModifier.PUBLIC)
                && type.getEnclosingClass().map(PublicApiIsTestedTest::isPublic).orElse(true);
    }

    /** The accessors of a record do not count as generated, since each stands for a value that foldlog fills in. */
    private static boolean isGenerated(JavaCodeUnit member) {
        JavaClass owner = member.getOwner();
        if (member.getModifiers().contains(JavaModifier.SYNTHETIC)) {
            return true;
        }
        if (owner.isRecord() && member.isConstructor()) {
            return Arrays.stream(owner.reflect().getRecordComponents())
                    .map(RecordComponent::getType)
                    .map(Class::getName)
                    .toList()
                    .equals(member.getRawParameterTypes().stream()
                            .map(JavaClass::getName)
                            .toList());
        }
        // javac makes these final, which tells them from ones that a record spells out.
        return owner.isRecord()
                ? member.getModifiers().contains(JavaModifier.FINAL)
                        && Set.of("equals", "hashCode", "toString").contains(member.getName())
                : owner.isEnum() && Set.of("values", "valueOf").contains(member.getName());
    }
}
