package dev.foldlog.internal.writer.operation;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.base.bytes.ByteSink;
import dev.foldlog.internal.base.bytes.ByteSource;
import dev.foldlog.internal.format.json.JsonText;
import dev.foldlog.internal.format.json.Pointer;
import dev.foldlog.internal.projector.document.ContentVersion;
import java.util.Base64;

/** Names one claim of one item. It holds the item's collection and key, so an ack needs nothing but the receipt. */
public record Receipt(long claimSeq, Pointer collection, String key) {
    public static Receipt parse(String text) {
        try {
            int dot = text.indexOf('.');
            ByteSource in = new ByteSource(Base64.getUrlDecoder().decode(text.substring(dot + 1)));
            return new Receipt(
                    Long.parseLong(text.substring(0, dot)), Pointer.stored(in.readString()), in.readString());
        } catch (IllegalArgumentException | IndexOutOfBoundsException | InvalidInputException e) {
            throw new InvalidInputException(
                    JsonText.quoted(text) + " is not a receipt; pass the one that claim gave", e);
        }
    }

    public long digest() {
        return ContentVersion.of(text().getBytes(US_ASCII));
    }

    public String text() {
        ByteSink item = new ByteSink(48).putString(collection.text()).putString(key);
        return claimSeq + "." + Base64.getUrlEncoder().withoutPadding().encodeToString(item.copy());
    }
}
