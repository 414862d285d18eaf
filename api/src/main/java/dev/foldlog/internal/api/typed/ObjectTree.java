package dev.foldlog.internal.api.typed;

import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.format.json.Json;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The Java objects that a value consisted of at one moment. JSON alone cannot show whether an update changed an
 * ordinary field or the object's type tag, or whether it edited an element or replaced it. The classes and identities
 * of the objects can show that.
 *
 * <p>A part is found by its JSON name. If a mapper has renamed the part, or its class is closed to reflection, it
 * cannot be found. A stand-in that refers to the nearest enclosing object is then used, and fewer comparisons are
 * certain.
 */
final class ObjectTree {
    private final @Nullable Object object;
    private final Map<String, ObjectTree> members = new HashMap<>();
    private final List<ObjectTree> elements = new ArrayList<>();
    /** Whether some of the object's own parts could not be read. */
    private boolean partial;
    /** In a stand-in, the tree of the nearest enclosing object that is known. Otherwise null. */
    private @Nullable ObjectTree around;

    private @Nullable Map<String, Class<?>> uniformClasses;
    private boolean classesListed;

    private ObjectTree(@Nullable Object object) {
        this.object = object;
    }

    /**
     * Records a value's objects. The walk is bounded by the size of the value's JSON, because fields that are not
     * stored may lead to any number of other objects.
     */
    static ObjectTree of(Object value, int jsonBytes) {
        return new Walk(1000 + 10L * jsonBytes).visit(value);
    }

    static boolean isJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
    }

    ObjectTree member(String name) {
        ObjectTree member = members.get(object instanceof Map<?, ?> ? name : plain(name));
        return member != null ? member : standIn();
    }

    /**
     * Returns the tree of each element of a JSON array. If the mapper wrote the elements in another order than the
     * collection has, it returns stand-ins.
     */
    List<ObjectTree> elements(List<Json> written) {
        boolean agree = elements.size() == written.size()
                && IntStream.range(0, written.size())
                        .allMatch(i -> elements.get(i).agreesWith(written.get(i)));
        return agree ? elements : Collections.nCopies(written.size(), standIn());
    }

    /**
     * Returns the object if its identity means something: if it is of an application's class, or is a container that is
     * not empty. Otherwise returns null.
     */
    @Nullable
    Object instance() {
        return object == null || (members.isEmpty() && elements.isEmpty() && isJdk(object.getClass())) ? null : object;
    }

    /** Returns whether the two are certainly of one class. {@code sameJson} says whether they were written alike. */
    boolean sameClassAs(ObjectTree other, boolean sameJson) {
        if (around == null && other.around == null) {
            return kind().equals(other.kind());
        }
        ObjectTree mine = around != null ? around : this;
        ObjectTree theirs = other.around != null ? other.around : other;
        Map<String, Class<?>> myClasses = mine.uniformClasses();
        Map<String, Class<?>> theirClasses = theirs.uniformClasses();
        if (myClasses == null || theirClasses == null) {
            return sameJson && mine.kind().equals(theirs.kind());
        }
        return myClasses.entrySet().stream()
                .allMatch(my ->
                        theirClasses.getOrDefault(my.getKey(), my.getValue()).equals(my.getValue()));
    }

    private ObjectTree standIn() {
        if (around != null) {
            return this;
        }
        ObjectTree standIn = new ObjectTree(null);
        standIn.around = this;
        return standIn;
    }

    private boolean agreesWith(Json written) {
        if (object instanceof String || object instanceof Integer || object instanceof Long) {
            return written.isContainer() || object.toString().equals(written.text());
        }
        return !written.isObject()
                || written.members().entrySet().stream()
                        .allMatch(member -> member(member.getKey()).agreesWith(member.getValue()));
    }

    /**
     * Returns the class at each path in the tree, where all elements of a list share one path. Returns null if some
     * path has objects of several classes, or if a part could not be read.
     */
    private @Nullable Map<String, Class<?>> uniformClasses() {
        if (!classesListed) {
            Map<String, Class<?>> classes = new HashMap<>();
            uniformClasses = listClasses("", classes) ? classes : null;
            classesListed = true;
        }
        return uniformClasses;
    }

    private boolean listClasses(String path, Map<String, Class<?>> classes) {
        if (instance() == null) {
            return !partial;
        }
        return !partial
                && classes.computeIfAbsent(path, first -> kind()).equals(kind())
                && elements.stream().allMatch(element -> element.listClasses(path + "/", classes))
                && members.entrySet().stream()
                        .allMatch(member -> member.getValue().listClasses(path + "/" + member.getKey(), classes));
    }

    /**
     * Returns the class to compare by. All maps count as one class, and so do all collections, since their JSON is the
     * same.
     */
    private Class<?> kind() {
        if (object instanceof Map<?, ?>) {
            return Map.class;
        }
        return object instanceof Collection<?> ? Collection.class : object == null ? Void.class : object.getClass();
    }

    /** Makes {@code lineItems}, {@code line_items} and {@code Line-Items} one name. */
    private static String plain(String name) {
        return name.replace("_", "").replace("-", "").toLowerCase(Locale.ROOT);
    }

    private static final class Walk {
        private final Set<Object> enclosing = Collections.newSetFromMap(new IdentityHashMap<>());
        private long stepsLeft;

        Walk(long steps) {
            this.stepsLeft = steps;
        }

        ObjectTree visit(@Nullable Object value) {
            if (value instanceof Optional<?> optional) {
                return visit(optional.orElse(null));
            }
            // A reference back to an enclosing object is no part of the JSON.
            if (value == null || value instanceof Enum<?> || !enclosing.add(value)) {
                return new ObjectTree(null);
            }
            ObjectTree tree = new ObjectTree(value);
            if (--stepsLeft < 0 || enclosing.size() > Limits.NESTING) {
                tree.partial = true;
            } else if (value instanceof Map<?, ?> map) {
                map.forEach((name, member) -> tree.members.put(String.valueOf(name), visit(member)));
            } else if (value instanceof Collection<?> items) {
                items.forEach(item -> tree.elements.add(visit(item)));
            } else if (value instanceof Object[] items) {
                Arrays.stream(items).forEach(item -> tree.elements.add(visit(item)));
            } else {
                visitFields(value, tree);
            }
            enclosing.remove(value);
            return tree;
        }

        private void visitFields(Object value, ObjectTree tree) {
            for (Class<?> type = value.getClass(); !isJdk(type); type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) != 0 || field.isSynthetic()) {
                        continue;
                    }
                    try {
                        field.trySetAccessible();
                        tree.members.putIfAbsent(plain(field.getName()), visit(field.get(value)));
                    } catch (IllegalAccessException packageNotOpen) {
                        tree.partial = true;
                    }
                }
            }
        }
    }
}
