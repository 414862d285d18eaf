package dev.foldlog.internal.writer.queue;

import dev.foldlog.internal.format.json.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** An item, by the pointer of its queue and its stored key. */
record ItemName(String pointer, String key) {
    /** Returns the queue items that a write to a record changes: the record itself, and any item that contains it. */
    static List<ItemName> holding(String pointer, String key, Predicate<String> isQueue) {
        List<ItemName> items = new ArrayList<>(0);
        if (isQueue.test(pointer)) {
            items.add(new ItemName(pointer, key));
        }
        for (String child = pointer; !child.isEmpty(); ) {
            String parent = child.substring(0, child.lastIndexOf('/'));
            if (isQueue.test(parent)) {
                items.add(new ItemName(parent, Pointer.stored(child).last()));
            }
            child = parent;
        }
        return items;
    }
}
