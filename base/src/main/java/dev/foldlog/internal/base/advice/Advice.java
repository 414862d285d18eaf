package dev.foldlog.internal.base.advice;

/**
 * What an error message tells the user to do, in the words of the Java API and in those of the command line. Messages
 * are built with the first, through {@link #toString}, and the tools put the second in its place. Advice for an
 * operator, as after damage, is not listed here: it names a whole command, which can be run whatever program met the
 * error.
 */
public enum Advice {
    FORCE("pass true for the argument `force`", "pass --force"),
    FORCE_WRITE("use WriteOptions.force() or Steps.force()", "set force (--force)"),
    FORCE_MOVE("call Maintenance.moveToTopic", "pass --force"),
    REPLACE("pass true for the argument `replace`", "pass --force"),
    IN_COLLECTION("through a Records of that collection", "in that collection (-c)"),
    NAME_TAG("as in collection(\"INSTALLER\", ...)", "as in -c INSTALLER"),
    KEY_FIELD("StoreOptions.key(collection, field)", "`foldlog init FILE --key COLLECTION=FIELD`"),
    KEY_ATTRIBUTE("StoreOptions.key(tag, attribute)", "`foldlog init FILE --key TAG=ATTRIBUTE`"),
    DUPLICATES("StoreOptions.duplicates(keepFirst)", "`foldlog init FILE --duplicates first|last`"),
    DROP_COMMENTS("open it with StoreOptions.dropComments()", "run `foldlog init FILE --drop-comments`"),
    LIST_OR_ENQUEUE(
            "Records.list() shows, add a row with WorkQueue.enqueue",
            "`foldlog list` shows, add a row with `foldlog enqueue`"),
    CONVERT("Snapshot.export(out, format)", "`foldlog export --format`"),
    START_LOG("Store.open(file)", "`foldlog init` or the first write"),
    ANCHOR("Store.anchor() returned it", "`foldlog anchor` printed it"),
    LOCAL_READS("StoreOptions.localReads()", "--local");

    private final String inJava;
    private final String onCommandLine;

    Advice(String inJava, String onCommandLine) {
        this.inJava = inJava;
        this.onCommandLine = onCommandLine;
    }

    /** Returns a message with its advice in the words of the command line. */
    public static String forCommandLine(String message) {
        String translated = message;
        for (Advice advice : values()) {
            translated = translated.replace(advice.inJava, advice.onCommandLine);
        }
        return translated;
    }

    @Override
    public String toString() {
        return inJava;
    }
}
