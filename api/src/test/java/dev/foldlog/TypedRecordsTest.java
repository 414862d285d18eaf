package dev.foldlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import dev.foldlog.error.InvalidInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

class TypedRecordsTest {
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
    sealed interface Event {}

    @JsonTypeName("paid")
    record Paid(int cents) implements Event {}

    record Env<T>(T payload) {}

    static class Box<T> {
        public T content;
    }

    static final class LabelledBox<T> extends Box<T> {
        public String label = "l";
    }

    record Times(OffsetDateTime offset, ZonedDateTime zoned, OffsetTime time) {}

    record Holder(JsonNode node) {}

    record Mail(String to) {}

    private static final Codec<Mail> MAIL = new Jackson2Codec<>(Mail.class);

    @TempDir
    Path directory;

    private Store store;

    @BeforeEach
    void open() {
        store = Store.open(directory.resolve("db.json"), Stores.QUIET.noSync());
    }

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void aSealedPayloadInAGenericEnvelopeKeepsItsTag() {
        TypeReference<Env<Event>> type = new TypeReference<>() {};
        Env<Event> paid = new Env<>(new Paid(5));
        store.collection("c", type).put("k", paid);
        assertThat(stored(store)).isEqualTo("{'payload':{'type':'paid','cents':5}}");
        assertThat(store.collection("c", type).get("k")).hasValue(paid);
        store.queue("q", type).enqueue(paid);
        assertThat(store.queue("q", type).claim().orElseThrow().value()).isEqualTo(paid);
    }

    @Test
    void aTagAlsoSurvivesInASubclassAnOptionalAndAPatch() {
        Box<Event> box = new LabelledBox<>();
        box.content = new Paid(5);
        store.collection("c", new TypeReference<Box<Event>>() {}).put("k", box);
        assertThat(stored(store)).isEqualTo("{'content':{'type':'paid','cents':5},'label':'l'}");
        store.collection("c", new TypeReference<Optional<Event>>() {}).put("k", Optional.of(new Paid(6)));
        assertThat(stored(store)).isEqualTo("{'type':'paid','cents':6}");
        store.collection("c", byte[].class)
                .patch("k", List.of(Map.of("op", "add", "path", "/next", "value", new Paid(7))));
        assertThat(stored(store)).isEqualTo("{'type':'paid','cents':6,'next':{'type':'paid','cents':7}}");
    }

    @Test
    void timesKeepTheirOffsetsAndZones() {
        Times times = new Times(
                OffsetDateTime.parse("2024-03-01T10:00:00+05:30"),
                ZonedDateTime.parse("2024-10-27T02:30:00+01:00[Europe/Paris]"),
                OffsetTime.parse("10:00:01-03:00"));
        Records<Times> records = store.collection("c", Times.class);
        records.put("k", times);
        assertThat(records.get("k")).hasValue(times);
    }

    @Test
    void aJackson2NodeIsItsJsonWithAnyMapper() throws IOException {
        JsonNode node = Jackson2Codec.MAPPER.readTree("{\"a\":[1,\"é\"]}");
        try (Store own = Store.open(directory.resolve("own.json"), Stores.QUIET.mapper(new JsonMapper()))) {
            for (Store each : List.of(store, own)) {
                each.collection("c", JsonNode.class).put("k", node);
                assertThat(each.collection("c", JsonNode.class).get("k")).hasValue(node);
                each.collection("c", Holder.class).put("k", new Holder(node));
                assertThat(each.collection("c", Holder.class).get("k")).hasValue(new Holder(node));
                each.collection("c", Holder.class).merge("k", node);
                each.collection("c", Holder.class).merge("k", Map.of("b", node.get("a")));
                assertThat(stored(each)).isEqualTo("{'node':{'a':[1,'é']},'a':[1,'é'],'b':[1,'é']}");
            }
        }
    }

    @Test
    void aCodecServesWhereverAClassDoes() {
        store.collection("c", MAIL).put("k", new Mail("a"));
        assertThat(stored(store)).isEqualTo("{'to':'a'}");
        store.transact(tx -> tx.collection("c", MAIL).update("k", mail -> new Mail(mail.to + "b")));
        Job job = store.beginJob();
        job.collection("c", MAIL).update("k", mail -> new Mail(mail.to + "c"));
        job.flush();
        assertThat(store.snapshot().collection("c", MAIL).get("k")).hasValue(new Mail("abc"));
        assertThat(store.queue("c", MAIL).claim().orElseThrow().value()).isEqualTo(new Mail("abc"));
    }

    @Test
    void whatACodecEncodesIsWhatIsStored() throws IOException {
        store.collection("mail", MAIL).put("k", new Mail("ann"));
        byte[] stored = store.collection("mail", byte[].class).get("k").orElseThrow();
        assertThat(new String(stored, UTF_8))
                .isEqualToIgnoringWhitespace(new String(MAIL.encode(new Mail("ann")), UTF_8));
        assertThat(MAIL.decode(stored)).isEqualTo(new Mail("ann"));
    }

    @Test
    void aFaultyCodecCannotHarmTheStore() {
        Records<String> faulty = store.collection("c", new Codec<String>() {
            @Override
            public byte[] encode(String value) {
                return value.getBytes(UTF_8);
            }

            @Override
            public String decode(byte[] json) throws IOException {
                Arrays.fill(json, (byte) 0);
                throw new IOException("no luck");
            }
        });
        faulty.put("k", "[1]");
        assertThatThrownBy(() -> faulty.put("k", "{oops")).isInstanceOf(InvalidInputException.class);
        assertThatThrownBy(() -> faulty.get("k"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("\"k\"", "no luck")
                .hasCauseInstanceOf(IOException.class);
        assertThat(stored(store)).isEqualTo("[1]");
    }

    private static String stored(Store store) {
        return new String(store.collection("c", byte[].class).get("k").orElseThrow(), UTF_8).replace('"', '\'');
    }
}
