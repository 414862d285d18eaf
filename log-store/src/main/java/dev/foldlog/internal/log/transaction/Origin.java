package dev.foldlog.internal.log.transaction;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.ByteSource;
import dev.foldlog.internal.base.limits.Limits;
import dev.foldlog.internal.log.disk.Machine;
import org.jspecify.annotations.Nullable;

/**
 * Who wrote a transaction.
 *
 * @param actor as the writer declared it; nothing checks it
 * @param note empty if none was given
 */
public record Origin(String actor, String user, String host, long pid, String note) {
    /** Returns this process, acting as its OS user. */
    public static Origin here() {
        String user = System.getProperty("user.name");
        return new Origin(
                user, user, Machine.hostName(), ProcessHandle.current().pid(), "");
    }

    /** Returns this origin with another actor or note, where one is given. */
    public Origin with(@Nullable String newActor, @Nullable String newNote) {
        if (newActor == null && newNote == null) {
            return this;
        }
        String checkedActor = newActor == null ? actor : Limits.checkText("the actor", newActor);
        String checkedNote = newNote == null ? note : Limits.checkText("the note", newNote);
        return new Origin(checkedActor, user, host, pid, checkedNote);
    }

    byte[] encode() {
        return new ByteSink(64)
                .putString(actor)
                .putString(user)
                .putString(host)
                .putString(Long.toString(pid))
                .putString(note)
                .copy();
    }

    static Origin decode(ByteSource in) {
        return new Origin(
                in.readString(), in.readString(), in.readString(), Long.parseLong(in.readString()), in.readString());
    }
}
