package dev.foldlog.testing;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Halves the start-up time of child JVMs with a class data sharing archive. The archive holds the classes that a
 * rehearsal program loads. The system property {@code foldlog.rehearsal} names that program's main class.
 */
final class ClassArchive {
    private static final List<String> ENTRIES =
            List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1));

    /** An archive can only cover jars, and they must come first on the class path. */
    private static final String JARS = join(entry -> entry.endsWith(".jar"));

    private static final String CLASS_PATH =
            JARS + File.pathSeparator + join(entry -> !entry.isEmpty() && !entry.endsWith(".jar"));
    static final List<String> OPTIONS = make();

    private ClassArchive() {}

    private static List<String> make() {
        String rehearsal = System.getProperty("foldlog.rehearsal");
        String name = "target/children-" + ProcessHandle.current().pid();
        String list = name + ".classes";
        String archive = "-XX:SharedArchiveFile=" + Path.of(name + ".jsa").toAbsolutePath();
        Stream.of(list, name + ".jsa").forEach(file -> new File(file).deleteOnExit());
        boolean made = rehearsal != null
                && succeeds("-XX:DumpLoadedClassList=" + list, "-cp", CLASS_PATH, rehearsal)
                && succeeds("-Xshare:dump", "-XX:SharedClassListFile=" + list, archive, "-cp", JARS);
        return made ? List.of(archive, "-Xlog:disable", "-cp", CLASS_PATH) : List.of("-cp", CLASS_PATH);
    }

    private static boolean succeeds(String... arguments) {
        return Programs.succeeds(
                Stream.concat(ChildJvm.java().stream(), Stream.of(arguments)).toArray(String[]::new));
    }

    private static String join(Predicate<String> filter) {
        return ENTRIES.stream().filter(filter).collect(Collectors.joining(File.pathSeparator));
    }
}
