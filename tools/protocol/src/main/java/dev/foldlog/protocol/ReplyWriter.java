package dev.foldlog.protocol;

import dev.foldlog.Answer;
import dev.foldlog.Applied;
import dev.foldlog.Versioned;
import dev.foldlog.error.FoldlogException;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;
import java.io.Flushable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes replies as JSON, through a buffer. Not thread-safe. */
public final class ReplyWriter implements Flushable {

    private final OutputStream stream;
    private final ByteSink out = new ByteSink(1024);

    public ReplyWriter(OutputStream stream) {
        this.stream = stream;
    }

    /** Writes {@code {"key","value","version"}}, the form of a record in every listing. */
    public static byte[] record(Versioned<byte[]> record) {
        return record(record, new ByteSink(record.value().length + 96)).finish();
    }

    private static ByteSink record(Versioned<byte[]> entry, ByteSink out) {
        JsonText.quote(entry.key(), out.putAscii("{\"key\":"));
        return endWith(entry, out);
    }

    /** Ends an object with a record's value and version. */
    private static ByteSink endWith(Versioned<byte[]> entry, ByteSink out) {
        return out.putAscii(",\"value\":")
                .put(entry.value())
                .putAscii(",\"version\":")
                .putAscii(Long.toString(entry.version()))
                .put('}');
    }

    /** Writes a reply or its error, and the line end. Returns the error, or null if the request succeeded. */
    public @Nullable FoldlogException line(Reply reply) throws IOException {
        FoldlogException failure = null;
        try {
            reply.writeTo(this);
        } catch (FoldlogException e) {
            failure = e;
            out.putAscii("{\"ok\":false,\"error\":\"").putAscii(e.code()).putAscii("\",\"message\":");
            JsonText.quote(e.commandLineMessage(), out).put('}');
        }
        out.put('\n').drainIfFull(stream);
        return failure;
    }

    void done(long seq) {
        ok(seq).put('}');
    }

    public void written(Applied applied) {
        Json value = valueOf(applied.last(Answer.class));
        ok(applied.seq());
        if (value != null) {
            out.putAscii(",\"value\":").put(value.toBytes());
        }
        out.put('}');
    }

    public void enqueued(Applied applied) {
        // This may throw, so it comes before any of the reply is written.
        Answer.Queued item = applied.last(Answer.Queued.class);
        JsonText.quote(item.key(), ok(applied.seq()).putAscii(",\"key\":"))
                .putAscii(item.added() ? "}" : ",\"duplicate\":true}");
    }

    void claimed(Applied applied) {
        Json items = Json.array(applied.last(Answer.Claims.class).items(), Descriptions::of);
        ok(applied.seq()).putAscii(",\"items\":").put(items.toBytes()).put('}');
    }

    /** Writes a reply with the members of an object. */
    void with(long seq, Json members) {
        byte[] object = members.toBytes();
        ok(seq).put(',').put(object, 1, object.length);
    }

    /** Writes the reply to a {@code txn}. It lists the results of all steps, unless none of them has a result. */
    void transacted(Applied applied) {
        ok(applied.seq());
        if (!applied.answers().stream().allMatch(Answer.Ok.class::isInstance)) {
            out.putAscii(",\"results\":")
                    .put(Json.array(applied.answers(), ReplyWriter::resultOf).toBytes());
        }
        out.put('}');
    }

    private static Json resultOf(Answer answer) {
        Json value = valueOf(answer);
        if (value == null) {
            return answer instanceof Answer.NotThere ? Json.object().with("found", false) : Json.object();
        }
        Json result = Json.object().with("value", value);
        return answer instanceof Answer.Found found && found.version() > 0
                ? result.with("version", found.version())
                : result;
    }

    private static @Nullable Json valueOf(Answer answer) {
        if (answer instanceof Answer.Found found) {
            return Json.of(found.value());
        } else if (answer instanceof Answer.Total sum) {
            return Json.literal(sum.number());
        } else if (answer instanceof Answer.Queued item) {
            return Json.string(item.key());
        } else if (answer instanceof Answer.Claims claims) {
            return Json.array(claims.items(), Descriptions::of);
        }
        return answer instanceof Answer.Redrove redrove ? Json.number(redrove.count()) : null;
    }

    void found(Versioned<byte[]> entry) {
        endWith(entry, out.putAscii("{\"ok\":true"));
    }

    public void items(long seq, Stream<Versioned<byte[]>> records) throws IOException {
        Iterator<Versioned<byte[]>> entries = records.iterator();
        ok(seq).putAscii(",\"items\":[");
        try {
            while (entries.hasNext()) {
                record(entries.next(), out)
                        .putAscii(entries.hasNext() ? "," : "")
                        .drainIfFull(stream);
            }
        } catch (FoldlogException e) {
            // Part of this reply is written already, so an error reply cannot follow. The whole stream has to fail.
            throw new IOException(e.getMessage(), e);
        }
        out.putAscii("]}");
    }

    private ByteSink ok(long seq) {
        return out.putAscii("{\"ok\":true,\"seq\":").putAscii(Long.toString(seq));
    }

    /** Writes what is buffered to the stream, without flushing the stream. */
    public void drain() throws IOException {
        out.drain(stream);
    }

    @Override
    public void flush() throws IOException {
        out.drain(stream);
        stream.flush();
    }
}
