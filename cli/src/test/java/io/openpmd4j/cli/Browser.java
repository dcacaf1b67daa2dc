package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.Rectangle;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;

/** Drives the viewer's page in the Chromium that is on the PATH. It resolves no name, so it reaches only loopback. */
final class Browser implements AutoCloseable {
    /** Only a test that fails waits this long. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** A panel whose size has changed is drawn, and perhaps read again, between two frames. */
    private static final String IS_SETTLED = """
            const busy = '.panel:not([aria-busy=false]), .figures[aria-busy=true]';
            const look = () => document.querySelector('.panel') && !document.querySelector(busy);
            const before = look();
            requestAnimationFrame(() => requestAnimationFrame(() => arguments[0](Boolean(before && look()))));
            """;

    final ChromeDriver driver;

    Browser(Path downloads) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--window-size=1400,1000",
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
                .setExperimentalOption(
                        "prefs",
                        Map.of(
                                "download.default_directory",
                                downloads.toString(),
                                "profile.default_content_setting_values.automatic_downloads",
                                1));
        if (System.getProperty("user.name").equals("root")) {
            // Chromium does not start as root otherwise.
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .withTimeout(PATIENCE)
                        .build(),
                options);
        driver.manage().timeouts().scriptTimeout(PATIENCE);
    }

    void open(Object address) {
        driver.get(address.toString());
        settle();
    }

    /** Waits until there are panels, and none is busy. */
    void settle() {
        await(() -> Boolean.TRUE.equals(driver.executeAsyncScript(IS_SETTLED)));
    }

    void await(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertThat(Duration.ofNanos(System.nanoTime() - start))
                    .as(() -> "the wait on a page that says: " + text("body") + errors())
                    .isLessThan(PATIENCE);
            driver.executeAsyncScript("setTimeout(arguments[0], 20)");
        }
    }

    List<WebElement> all(String selector) {
        return driver.findElements(By.cssSelector(selector));
    }

    WebElement one(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    String text(String selector) {
        return one(selector).getText();
    }

    /** Returns what a function in JavaScript gives for each element, in one call. */
    List<String> each(String selector, String function) {
        String script = "return Array.from(document.querySelectorAll(arguments[0]), " + function + ")";
        return ((List<?>) driver.executeScript(script, selector))
                .stream().map(String::valueOf).toList();
    }

    /** Clicks the button or the option with a text. */
    void click(String within, String text) {
        one(within)
                .findElement(By.xpath(".//*[self::button or self::option][.='" + text + "' or span='" + text + "']"))
                .click();
        settle();
    }

    void press(CharSequence key) {
        new Actions(driver, Duration.ZERO).sendKeys(key).perform();
        settle();
    }

    /** Moves the pointer to shares of a panel's picture, counted from its top left. */
    Actions pointAt(String panel, double x, double y) {
        return moveTo(new Actions(driver, Duration.ZERO), panel, x, y);
    }

    void drag(String panel, boolean shifted, double... corners) {
        Actions start = pointAt(panel, corners[0], corners[1]);
        Actions held = (shifted ? start.keyDown(Keys.SHIFT) : start).clickAndHold();
        moveTo(held, panel, corners[2], corners[3]).release().keyUp(Keys.SHIFT).perform();
        settle();
    }

    /** Returns what the page has logged as errors since the last call, failed requests too. */
    List<String> errors() {
        return driver.manage().logs().get("browser").getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }

    private Actions moveTo(Actions actions, String panel, double x, double y) {
        Rectangle area = one(panel + " .overlay").getRect();
        return actions.moveToLocation((int) (area.x + x * area.width), (int) (area.y + y * area.height));
    }

    private static File onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new AssertionError(program + " is not on the PATH; .ci/run installs it"))
                .toFile();
    }
}
