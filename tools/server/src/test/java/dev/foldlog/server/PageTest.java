package dev.foldlog.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.foldlog.Records;
import dev.foldlog.Store;
import dev.foldlog.StoreOptions;
import dev.foldlog.WorkQueue;
import dev.foldlog.WriteOptions;
import dev.foldlog.testing.Programs;
import dev.foldlog.testing.Soak;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The history page in headless Chromium. Its screenshots go to {@code target/}. */
@Tag("soak")
class PageTest {
    private static final String MARKUP = "<img src=x onerror=\"document.title='owned'\">";

    @TempDir
    Path directory;

    private ChromeDriver browser;

    @BeforeEach
    void startBrowser() throws IOException {
        Programs.require("chromedriver");
        Programs.require("chromium");
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(new File(which("chromedriver")))
                        .build(),
                new ChromeOptions()
                        .setBinary(which("chromium"))
                        .addArguments(
                                "--headless",
                                "--no-sandbox",
                                "--disable-gpu",
                                "--disable-background-networking",
                                "--window-size=1280,1330"));
    }

    @AfterEach
    void stopBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    @Test
    void anAuditorFindsWhoChangedWhatByKeyboard() throws Exception {
        Path file = directory.resolve("mail-queue.json");
        writeAWeekOfMail(file);
        try (Site site = new Site(file, true)) {
            String anchor = site.other.anchor();
            browser.get(site.url.toString());
            awaitText("operations", "leased");
            type("search-actor", "support", Keys.ENTER);
            awaitText("changes", "support");
            awaitNoText("changes", "mailer");
            browser.findElement(By.cssSelector("#changes td:last-child button")).sendKeys(Keys.ENTER);
            awaitText("record", "+ /status: \"held\"");
            type("diff-from", Long.toString(site.other.snapshot().seq() - 4), Keys.ENTER);
            awaitText("diff", "differences");
            type("anchor", anchor, Keys.ENTER);
            awaitText("verdict", "and so does the anchor");
            screenshots();
            type("anchor", Keys.BACK_SPACE, anchor.endsWith("0") ? "1" : "0", Keys.ENTER);
            awaitText("verdict", "does not match");
            type("slider", Keys.HOME, Keys.ARROW_RIGHT);
            awaitText("point", "seq 2,");
            awaitNoText("state", "m2");
        }
    }

    @Test
    void markupInAKeyAValueOrAnActorArrivesLiveAndShowsAsText() throws Exception {
        try (Site site = new Site(directory.resolve("db.json"), true)) {
            browser.get(site.url.toString());
            awaitText("live", "live");
            site.other
                    .collection("", String.class)
                    .with(WriteOptions.none().actor(MARKUP).note(MARKUP))
                    .put(MARKUP, "<b>bold</b>");
            awaitText("state", MARKUP + " 2 \"<b>bold</b>\"");
            awaitText("changes", MARKUP + " put");
            openFirstRecord();
            awaitText("record", "by " + MARKUP);
            assertThat(browser.findElements(By.cssSelector("img, b"))).isEmpty();
            assertThat(browser.getTitle()).isEqualTo("db.json");
        }
    }

    @Test
    void aLargeHistoryIsShownInPages() throws Exception {
        int events = Soak.rounds(20_000, 1_000_000);
        try (Site site = new Site(directory.resolve("db.json"), true)) {
            Records<String> records = site.other.collection("items", String.class);
            IntStream.range(0, events)
                    .mapToObj(i -> records.putAsync("k" + i % (events / 10), "value " + i))
                    .reduce((first, last) -> last)
                    .orElseThrow()
                    .join();
            site.other.compact();
            timed("load", () -> browser.get(site.url.toString()), "state", "k49 ");
            timed(
                    "slide",
                    () -> type(
                            "slider", Keys.HOME, Keys.PAGE_UP, Keys.PAGE_UP, Keys.PAGE_UP, Keys.PAGE_UP, Keys.PAGE_UP),
                    "state",
                    "\"value " + (events / 10 * 4 + 7) + "\"");
            timed("record", this::openFirstRecord, "record", "+ \"value 0\"");
            assertThat(browser.findElements(By.cssSelector("#state tr"))).hasSize(50);
        }
    }

    private void timed(String step, Runnable action, String id, String text) throws InterruptedException {
        long start = System.nanoTime();
        action.run();
        awaitText(id, text);
        System.out.println(step + ": " + (System.nanoTime() - start) / 1_000_000 + " ms");
    }

    private static void writeAWeekOfMail(Path file) {
        Random random = new Random(8);
        AtomicLong now = new AtomicLong(Instant.parse("2026-12-07T08:00:00Z").toEpochMilli());
        InstantSource time = () ->
                Instant.ofEpochMilli(now.addAndGet(random.nextInt(now.get() / 3_600_000 % 24 < 7 ? 900_000 : 90_000)));
        try (Store store = Store.open(
                file,
                StoreOptions.defaults()
                        .noSync()
                        .noPublish()
                        .key("items", "id")
                        .actor("mailer")
                        .clock(time.withZone(ZoneOffset.UTC)))) {
            WorkQueue<Object> queue = store.queue("items", Object.class);
            for (int n = 1; n <= 900; n++) {
                queue.with(WriteOptions.none().actor("webshop"))
                        .enqueue(
                                "m" + n,
                                new TreeMap<>(
                                        Map.of("to", "user" + random.nextInt(90) + "@example.org", "status", "new")),
                                Duration.ZERO);
                if (n < 890) {
                    queue.ackAndKeep(
                            queue.claim(1, Duration.ofHours(9), Duration.ZERO)
                                    .get(0)
                                    .receipt(),
                            Map.of("status", "sent"));
                }
                if (n % 100 == 0) {
                    store.collection("items", Object.class)
                            .with(WriteOptions.none().actor("support").note("bounced"))
                            .merge("m" + (n - 20), Map.of("status", "held"));
                }
            }
            store.publish();
        }
    }

    private void screenshots() throws IOException {
        for (String scheme : List.of("dark", "light")) {
            browser.executeCdpCommand(
                    "Emulation.setEmulatedMedia",
                    Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
            assertThat(browser.findElement(By.tagName("body")).getCssValue("background-color"))
                    .contains(scheme.equals("dark") ? "20, 23, 28" : "244, 245, 247");
            browser.executeScript("scrollTo(0, 0)");
            Files.write(Path.of("target", "page-" + scheme + ".png"), browser.getScreenshotAs(OutputType.BYTES));
        }
    }

    /** Finds and clicks in one step, since the page may draw the table again between two. */
    private void openFirstRecord() {
        browser.executeScript("document.querySelector('#state button').click()");
    }

    private void type(String id, CharSequence... keys) {
        browser.findElement(By.id(id)).sendKeys(keys);
    }

    private void awaitText(String id, String text) throws InterruptedException {
        assertThat(await(id, shown -> shown.contains(text))).contains(text);
    }

    private void awaitNoText(String id, String text) throws InterruptedException {
        assertThat(await(id, shown -> !shown.contains(text))).doesNotContain(text);
    }

    private String await(String id, Predicate<String> condition) throws InterruptedException {
        for (long end = System.nanoTime() + Duration.ofSeconds(30).toNanos(); ; Thread.sleep(20)) {
            String shown = String.valueOf(browser.executeScript(
                    "return document.getElementById(arguments[0]).innerText.replaceAll('\\t', ' ')", id));
            if (condition.test(shown) || System.nanoTime() - end > 0) {
                return shown;
            }
        }
    }

    private static String which(String program) throws IOException {
        return Programs.output("sh", "-c", "command -v " + program).strip();
    }
}
