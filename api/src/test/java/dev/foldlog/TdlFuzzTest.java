package dev.foldlog;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.error.InvalidInputException;
import dev.foldlog.internal.log.transaction.Event;
import dev.foldlog.internal.projector.adopt.AdoptOptions;
import dev.foldlog.internal.projector.document.FileText;
import dev.foldlog.internal.projector.state.Sandbox;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;

@Tag("fuzz")
class TdlFuzzTest {
    /** Whatever is adopted comes back byte for byte, and all else is refused as invalid. */
    @com.code_intelligence.jazzer.junit.FuzzTest(maxDuration = "2m")
    void theParserNeverCrashesOrHangs(byte[] text) throws IOException {
        List<Event> events = new ArrayList<>();
        try {
            FileText.adopt(Path.of("fuzz.tdl"), text, AdoptOptions.DEFAULT, events::add);
        } catch (InvalidInputException refused) {
            return;
        }
        Sandbox state = new Sandbox(List.of());
        state.add(events);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        FileText.write(state.view(), out);
        assertThat(out.toByteArray()).isEqualTo(requireNonNullElse(text, new byte[0]));
    }
}
