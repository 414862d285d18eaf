package dev.foldlog.internal.writer.operation;

import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.format.json.Json;
import dev.foldlog.internal.format.json.JsonText;

/** An item that a claim hands to a worker. {@code attempt} is 1 the first time that the item is claimed. */
public record LeasedItem(String key, byte[] value, Receipt receipt, long attempt) {

    /** Reads what {@link #writeJson} wrote. */
    public static LeasedItem decode(Json item) {
        return new LeasedItem(
                item.require("key").text(),
                item.require("value").toBytes(),
                Receipt.parse(item.require("receipt").text()),
                item.require("attempt").longValue());
    }

    /** Writes {@code {"key","value","receipt","attempt"}}. */
    public ByteSink writeJson(ByteSink out) {
        return JsonText.quote(key, out.putAscii("{\"key\":"))
                .putAscii(",\"value\":")
                .put(value)
                .putAscii(",\"receipt\":\"")
                .putAscii(receipt.text())
                .putAscii("\",\"attempt\":")
                .putAscii(Long.toString(attempt))
                .put('}');
    }
}
