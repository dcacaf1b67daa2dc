package io.openpmd4j.cli.internal.command;

import io.openpmd4j.cli.internal.option.SeriesArgument;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.ExitStatus;
import io.openpmd4j.viewer.Viewer;
import java.awt.AWTError;
import java.awt.Desktop;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Shows a series in a browser, until Ctrl-C. It listens on 127.0.0.1 alone.",
        footer = "%nExample:%n  openpmd view openpmd-demo/two_stream.zarr")
public final class ViewCommand implements Subcommand {
    @Mixin
    private final SeriesArgument input = new SeriesArgument();

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The port, for one that ssh forwards. Default: a free one.")
    private int port;

    @Option(names = "--no-browser", description = "Only print the address.")
    private boolean noBrowser;

    @Override
    public int run(Console console) {
        // Otherwise the JDK's server holds back each small answer for 40 ms.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        try (Viewer viewer = Viewer.start(input.path, input.options, port)) {
            console.println(viewer.uri().toString());
            console.flush();
            int bound = viewer.uri().getPort();
            console.note("Ctrl-C stops the viewer. From another machine, first run: ssh -L " + bound + ":127.0.0.1:"
                    + bound + " THIS-HOST");
            if (!noBrowser) {
                Browser.browse(viewer.uri(), console);
            }
            Thread.currentThread().join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return ExitStatus.DONE;
    }

    /** A class of its own, so that other commands load nothing of AWT. */
    private static final class Browser {
        /** Other users can read a browser's arguments, so the token goes through a file that only its owner can. */
        static void browse(URI page, Console console) {
            try {
                Desktop desktop = Desktop.getDesktop();
                Path redirect = Files.createTempFile("openpmd-view-", ".html");
                redirect.toFile().deleteOnExit();
                Files.writeString(
                        redirect, "<!doctype html><meta http-equiv=\"refresh\" content=\"0;url=" + page + "\">");
                desktop.browse(redirect.toUri());
            } catch (IOException | UnsupportedOperationException | AWTError | UnsatisfiedLinkError e) {
                console.note("No browser could be started here; open the address yourself.");
            }
        }
    }
}
