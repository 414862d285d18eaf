package dev.foldlog.internal.api.protocol;

import dev.foldlog.error.FoldlogException;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.projector.entry.Entry;
import dev.foldlog.internal.writer.operation.Result;
import dev.foldlog.internal.writer.request.Outcome;
import java.io.Flushable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Spells replies, and buffers them. Not thread-safe. */
public final class ReplyWriter implements Flushable {

    private final OutputStream stream;
    private final ByteSink out = new ByteSink(1024);

    public ReplyWriter(OutputStream stream) {
        this.stream = stream;
    }

    /** Writes {@code {"key","value","version"}}, the form of a record in every listing. */
    public static ByteSink record(Entry entry, ByteSink out) {
        JsonText.quote(entry.key(), out.putAscii("{\"key\":"));
        return out.putAscii(",\"value\":")
                .put(entry.value())
                .putAscii(",\"version\":")
                .putAscii(Long.toString(entry.version()))
                .put('}');
    }

    /** Writes a reply or its error, and the line end. Returns the error, if it was one. */
    public @Nullable FoldlogException line(Reply reply) throws IOException {
        FoldlogException failure = null;
        try {
            reply.writeTo(this);
        } catch (FoldlogException e) {
            failure = e;
            JsonText.quote(
                            e.getMessage(),
                            out.putAscii("{\"ok\":false,\"error\":\"")
                                    .putAscii(e.code())
                                    .putAscii("\",\"message\":"))
                    .put('}');
        }
        out.put('\n').drainIfFull(stream);
        return failure;
    }

    void done(long seq) {
        ok(seq).put('}');
    }

    public void written(Outcome outcome) {
        byte[] value = outcome.last().json();
        (value == null
                        ? ok(outcome.seq())
                        : ok(outcome.seq()).putAscii(",\"value\":").put(value))
                .put('}');
    }

    public void enqueued(Outcome outcome) {
        // This may throw, so it comes before any of the reply is written.
        Result.Enqueued item = outcome.last(Result.Enqueued.class);
        ok(outcome.seq())
                .putAscii(",\"key\":")
                .put(item.json())
                .putAscii(item.added() ? "}" : ",\"duplicate\":true}");
    }

    void claimed(Outcome outcome) {
        byte[] items = outcome.last(Result.Leased.class).json();
        ok(outcome.seq()).putAscii(",\"items\":").put(items).put('}');
    }

    /** Writes a reply with the members of an object. */
    void with(long seq, Json members) {
        byte[] object = members.toBytes();
        ok(seq).put(',').put(object, 1, object.length);
    }

    /** A {@code txn} gives the results of its steps if any of them has one. */
    void transacted(Outcome outcome) {
        ok(outcome.seq());
        if (outcome.results().stream()
                .anyMatch(result -> !(result instanceof Result.Done || result instanceof Result.Redacted))) {
            Json results = Json.array();
            for (Result result : outcome.results()) {
                byte[] value = result.json();
                Json json = value != null
                        ? Json.object().with("value", Json.of(value))
                        : result instanceof Result.Absent ? Json.object().with("found", false) : Json.object();
                results.elements().add(result.version() > 0 ? json.with("version", result.version()) : json);
            }
            out.putAscii(",\"results\":").put(results.toBytes());
        }
        out.put('}');
    }

    void found(Entry entry) {
        out.putAscii("{\"ok\":true,\"value\":")
                .put(entry.value())
                .putAscii(",\"version\":")
                .putAscii(Long.toString(entry.version()))
                .put('}');
    }

    public void items(long seq, Iterator<Entry> entries) throws IOException {
        ok(seq).putAscii(",\"items\":[");
        try {
            while (entries.hasNext()) {
                record(entries.next(), out)
                        .putAscii(entries.hasNext() ? "," : "")
                        .drainIfFull(stream);
            }
        } catch (FoldlogException e) {
            // Half a reply is out, so no other can follow it on this stream.
            throw new IOException(e.getMessage(), e);
        }
        out.putAscii("]}");
    }

    private ByteSink ok(long seq) {
        return out.putAscii("{\"ok\":true,\"seq\":").putAscii(Long.toString(seq));
    }

    /** Passes on what is buffered, and leaves flushing to the stream. */
    public void drain() throws IOException {
        out.drain(stream);
    }

    @Override
    public void flush() throws IOException {
        out.drain(stream);
        stream.flush();
    }
}
