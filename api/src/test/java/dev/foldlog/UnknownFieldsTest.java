package dev.foldlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.foldlog.error.InvalidInputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each case runs twice: through a class, and through an application's codec. */
class UnknownFieldsTest {
    record Line(String sku, int qty) {}

    record Order(List<Line> lines) {}

    record Renamed(
            @JsonProperty("rows") List<Line> lines,
            @JsonProperty("by") Payment payment) {}

    record Sorted(List<Line> lines) {
        Sorted {
            lines = lines.stream().sorted(Comparator.comparing(Line::sku)).toList();
        }
    }

    record Task(int id, String state) {}

    record Board(List<Task> todo, List<Task> done) {}

    record Pair(Line left, Line right) {}

    record Owner(Task task) {}

    record Stock(Map<String, Line> bins) {}

    static final class Counter {
        public int n;
    }

    record Counters(List<Counter> all) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Card.class, name = "card"),
        @JsonSubTypes.Type(value = Cash.class, name = "cash")
    })
    sealed interface Payment {}

    record Card(int amount) implements Payment {}

    record Cash(int amount) implements Payment {}

    record Bill(Payment payment) {}

    private static final String LINES = "{'lines':[{'sku':'A','qty':1,'discount':5},{'sku':'B','qty':2,'gift':true}]}";

    private Store store;

    @BeforeEach
    void open(@TempDir Path directory) {
        store = Store.open(directory.resolve("db.json"), Stores.QUIET.noSync().noPublish());
    }

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void aReplacedElementNeverPassesItsFieldsOn() {
        refuses(
                Order.class,
                LINES,
                order -> new Order(List.of(new Line("Z", 1), order.lines.get(1))),
                "\"discount\"",
                "/lines/0");
    }

    @Test
    void anElementThatOnlyNowLooksLikeAnotherDoesNotGetItsFields() {
        refuses(
                Order.class,
                "{'lines':[{'sku':'A','qty':1},{'sku':'A','qty':2,'gift':true}]}",
                order -> new Order(order.lines.stream()
                        .map(line -> new Line(line.sku, line.qty + 1))
                        .toList()),
                "\"gift\"");
    }

    @Test
    void fieldsFollowTheirElementsThroughReorderingInsertionAndRemoval() {
        gives(
                Order.class,
                LINES,
                order -> new Order(List.of(order.lines.get(1), new Line("Z", 1), order.lines.get(0))),
                "{'lines':[{'sku':'B','qty':2,'gift':true},{'sku':'Z','qty':1},{'sku':'A','qty':1,'discount':5}]}");
        gives(
                Order.class,
                LINES,
                order -> new Order(List.of(new Line("B", 2))),
                "{'lines':[{'sku':'B','qty':2,'gift':true}]}");
    }

    @Test
    void ofTwoElementsThatLookAlikeTheOneThatIsKeptKeepsItsOwnFields() {
        String twins = "{'lines':[{'sku':'A','qty':1,'n':1},{'sku':'A','qty':1,'n':2}]}";
        gives(
                Order.class,
                twins,
                order -> new Order(order.lines.subList(1, 2)),
                "{'lines':[{'sku':'A','qty':1,'n':2}]}");
        refuses(Order.class, twins, order -> new Order(List.of(new Line("A", 1))), "\"n\"");
    }

    @Test
    void anEditedElementKeepsItsFieldsByItsIdOrAsTheSameObject() {
        gives(
                Board.class,
                "{'todo':[{'id':1,'state':'a','x':1},{'id':2,'state':'a','x':2}],'done':[]}",
                board -> new Board(List.of(new Task(2, "b"), new Task(1, "c")), board.done),
                "{'todo':[{'id':2,'state':'b','x':2},{'id':1,'state':'c','x':1}],'done':[]}");
        gives(
                Counters.class,
                "{'all':[{'n':1,'x':1},{'n':2,'x':2}]}",
                counters -> {
                    counters.all.forEach(counter -> counter.n++);
                    return counters;
                },
                "{'all':[{'n':2,'x':1},{'n':3,'x':2}]}");
    }

    @Test
    void anElementWithoutUnknownFieldsChangesFreelyAndKeepsItsSpelling() {
        gives(
                Order.class,
                "{'lines':[{'qty':1,'sku':'\\u0041'},{'sku':'B','qty':2,'gift':true}]}",
                order -> new Order(List.of(new Line("A", 7), order.lines.get(1))),
                "{'lines':[{'qty':7,'sku':'\\u0041'},{'sku':'B','qty':2,'gift':true}]}");
    }

    @Test
    void aTypeThatReordersItsListAsItReadsMixesNothingUp() {
        String stored = "{'lines':[{'sku':'B','qty':2,'gift':true},{'sku':'A','qty':1,'discount':5}]}";
        gives(Sorted.class, stored, sorted -> sorted, stored);
        gives(
                Sorted.class,
                stored,
                sorted -> new Sorted(sorted.lines.subList(0, 1)),
                "{'lines':[{'sku':'A','qty':1,'discount':5}]}");
    }

    @Test
    void anObjectThatMovesOrIsExchangedDoesNotSilentlyLoseItsFields() {
        refuses(
                Board.class,
                "{'todo':[{'id':1,'state':'a','x':1}],'done':[]}",
                board -> new Board(List.of(), board.todo),
                "moved");
        refuses(
                Stock.class,
                "{'bins':{'a':{'sku':'A','qty':1,'x':1}}}",
                stock -> new Stock(Map.of("b", stock.bins.get("a"))),
                "moved");
        refuses(
                Pair.class,
                "{'left':{'sku':'A','qty':1,'x':1},'right':{'sku':'B','qty':1}}",
                pair -> new Pair(/* left= */ pair.right, /* right= */ pair.left),
                "/left");
        refuses(
                Owner.class,
                "{'task':{'id':1,'state':'a','x':1}}",
                owner -> new Owner(new Task(2, "a")),
                "another object");
    }

    @Test
    void fieldsNeverPassToAnotherSubtype() {
        String card = "{'type':'card','amount':1,'pan':'4111'}";
        refuses(Payment.class, card, payment -> new Cash(1), "\"pan\"", "another type");
        refuses(Bill.class, "{'payment':" + card + "}", bill -> new Bill(new Cash(1)), "\"pan\"", "/payment");
        refuses(
                Renamed.class,
                "{'rows':[],'by':" + card + "}",
                renamed -> new Renamed(renamed.lines, new Cash(1)),
                "\"pan\"");
    }

    @Test
    void aSubtypeKeepsItsFieldsAndOneWithoutAnyMayChange() {
        gives(
                Bill.class,
                "{'payment':{'type':'card','amount':1,'pan':'4111'}}",
                bill -> new Bill(new Card(2)),
                "{'payment':{'type':'card','amount':2,'pan':'4111'}}");
        gives(
                Bill.class,
                "{'x':1,'payment':{'type':'card','amount':1}}",
                bill -> new Bill(new Cash(1)),
                "{'x':1,'payment':{'type':'cash','amount':1}}");
    }

    @Test
    void renamedMembersKeepTheirFieldsToo() {
        gives(
                Renamed.class,
                "{'rows':[{'sku':'A','qty':1,'x':1}],'by':{'type':'card','amount':1,'pan':'4111'}}",
                renamed -> {
                    List<Line> more = new ArrayList<>(renamed.lines);
                    more.add(0, new Line("Z", 1));
                    return new Renamed(more, new Card(2));
                },
                "{'rows':[{'sku':'Z','qty':1},{'sku':'A','qty':1,'x':1}],'by':{'type':'card','amount':2,'pan':'4111'}}");
    }

    private <T> void gives(Class<T> type, String stored, UnaryOperator<T> change, String expected) {
        for (Records<T> records : both(type)) {
            raw().put("k", Stores.json(stored));
            records.update("k", change);
            assertThat(stored()).isEqualTo(expected);
        }
    }

    private <T> void refuses(Class<T> type, String stored, UnaryOperator<T> change, String... words) {
        for (Records<T> records : both(type)) {
            raw().put("k", Stores.json(stored));
            assertThatThrownBy(() -> records.update("k", change))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContainingAll(words);
            assertThat(stored()).isEqualTo(stored);
        }
    }

    private <T> List<Records<T>> both(Class<T> type) {
        return List.of(store.collection("c", type), store.collection("c", new Jackson2Codec<>(type)));
    }

    private Records<byte[]> raw() {
        return store.collection("c", byte[].class);
    }

    private String stored() {
        return new String(raw().get("k").orElseThrow(), UTF_8).replace('"', '\'');
    }
}
