package dev.foldlog.internal.api.typed;

import dev.foldlog.internal.format.json.Json;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Matches the elements of a list after an update with those before it, wherever the match is certain. An element is the
 * same if it is the same Java object, or has the same {@code id}, or is unchanged and in its place. Being merely alike
 * does not count.
 */
final class ElementIdentity {
    private final List<Encoded> before;
    private final List<Encoded> after;
    private final int[] matches;
    private final BitSet taken = new BitSet();

    private ElementIdentity(List<Encoded> before, List<Encoded> after) {
        this.before = before;
        this.after = after;
        this.matches = new int[after.size()];
        Arrays.fill(matches, -1);
    }

    /** Returns, for each element after the update, the index that it had before, or -1 if there is no certain match. */
    static int[] match(List<Encoded> before, List<Encoded> after) {
        ElementIdentity identity = new ElementIdentity(before, after);
        identity.pairUnique(element -> element.objects().instance(), new IdentityHashMap<>(), new IdentityHashMap<>());
        identity.pairUnique(element -> id(element.json()), new HashMap<>(), new HashMap<>());
        identity.pairUnchanged();
        return identity.matches;
    }

    static @Nullable String id(Json element) {
        Json id = element.get("id");
        return id == null || id.isNull() ? null : id.toString();
    }

    private void pairUnique(
            Function<Encoded, @Nullable Object> mark, Map<Object, Integer> oldMarks, Map<Object, Integer> newMarks) {
        index(before, mark, oldMarks);
        index(after, mark, newMarks);
        newMarks.forEach((each, index) -> {
            int old = oldMarks.getOrDefault(each, -1);
            if (index >= 0 && old >= 0 && matches[index] < 0 && !taken.get(old)) {
                pair(old, index);
            }
        });
    }

    /**
     * Maps each element's mark, such as its id, to the element's index. A mark that several elements share maps to -1.
     */
    private static void index(
            List<Encoded> elements, Function<Encoded, @Nullable Object> mark, Map<Object, Integer> marks) {
        for (int i = 0; i < elements.size(); i++) {
            Object each = mark.apply(elements.get(i));
            if (each != null) {
                marks.merge(each, i, (first, second) -> -1);
            }
        }
    }

    /**
     * Pairs the remaining elements whose content is unchanged. Equal content at another index proves little: adding 1
     * to each element of [1, 2] gives [2, 3], whose 2 is not the old 2. So such a pair counts only if the update did
     * nothing but add elements, or nothing but remove them, and no other pairing is possible.
     */
    private void pairUnchanged() {
        int[] olds =
                IntStream.range(0, before.size()).filter(i -> !taken.get(i)).toArray();
        int[] news =
                IntStream.range(0, after.size()).filter(i -> matches[i] < 0).toArray();
        if (olds.length == news.length) {
            IntStream.range(0, olds.length)
                    .filter(i -> before.get(olds[i]).writtenLike(after.get(news[i])))
                    .forEach(i -> pair(olds[i], news[i]));
            return;
        }
        boolean grew = news.length > olds.length;
        List<Encoded> fewer = grew ? pick(before, olds) : pick(after, news);
        List<Encoded> more = grew ? pick(after, news) : pick(before, olds);
        int[] earliest = new int[fewer.size()];
        for (int i = 0, at = 0; i < fewer.size(); i++) {
            while (at < more.size() && !more.get(at).writtenLike(fewer.get(i))) {
                at++;
            }
            if (at == more.size()) {
                return;
            }
            earliest[i] = at++;
        }
        for (int i = fewer.size() - 1, latest = more.size() - 1; i >= 0; i--, latest--) {
            while (!more.get(latest).writtenLike(fewer.get(i))) {
                latest--;
            }
            if (latest == earliest[i]) {
                pair(olds[grew ? i : latest], news[grew ? latest : i]);
            }
        }
    }

    private static List<Encoded> pick(List<Encoded> elements, int[] indexes) {
        return Arrays.stream(indexes).mapToObj(elements::get).toList();
    }

    private void pair(int old, int index) {
        matches[index] = old;
        taken.set(old);
    }
}
