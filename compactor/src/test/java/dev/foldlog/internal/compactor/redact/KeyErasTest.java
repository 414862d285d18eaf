package dev.foldlog.internal.compactor.redact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.internal.format.style.Format;
import dev.foldlog.internal.log.transaction.Cause;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.adopt.AdoptOptions;
import dev.foldlog.internal.projector.document.FileText;
import dev.foldlog.internal.projector.layout.Layout;
import dev.foldlog.internal.projector.layout.Shape;
import dev.foldlog.internal.projector.state.Sandbox;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class KeyErasTest {
    private static final String ROWS = "/rows";

    private final Layout layout = layoutOf("{\"rows\":[{\"id\":\"a\"}]}");
    private final KeyEras eras = new KeyEras(layout);

    @Test
    void eachRekeyingStartsAnEraAndTheErasAreCutToTheMomentsAskedFor() {
        see(1, Cause.EDIT, "id");
        see(10, Cause.REKEY, "mail");
        see(20, Cause.REKEY, null);
        assertThat(eras.of(ROWS, 5, 25))
                .containsExactly(
                        new KeyEras.Era(5, 9, "id"), new KeyEras.Era(10, 19, "mail"), new KeyEras.Era(20, 25, null));
        assertThat(eras.of(ROWS, 10, 19)).containsExactly(new KeyEras.Era(10, 19, "mail"));
    }

    @Test
    void anotherChangeOfShapeStartsNoEra() {
        see(1, Cause.EDIT, null);
        see(10, Cause.EDIT, "id");
        assertThat(eras.of(ROWS, 0, 30)).containsExactly(new KeyEras.Era(0, 30, "id"));
    }

    @Test
    void anArrayThatNeverExistedHasOneEraWithTheDefaultKeyField() {
        assertThat(eras.of("/other", 3, 8)).containsExactly(new KeyEras.Era(3, 8, "id"));
    }

    private void see(long at, Cause cause, @Nullable String keyField) {
        Shape shape = layout.requireShape(ROWS);
        eras.see(new PastEvents.Logged(
                false, at, 0, at, Layout.setShape(cause, ROWS, shape.with(keyField, shape.style()))));
    }

    private static Layout layoutOf(String json) {
        List<Event> events = new ArrayList<>();
        AdoptOptions options = new AdoptOptions(Map.of(), AdoptOptions.Duplicates.LAST, Format.JSON, false);
        FileText.adopt(Path.of("db.json"), json.getBytes(UTF_8), options, events::add);
        Sandbox state = new Sandbox(List.of());
        state.add(events);
        return state.view().layout();
    }
}
