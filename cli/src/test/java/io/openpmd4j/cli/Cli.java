package io.openpmd4j.cli;

import io.openpmd4j.testdata.Child;
import java.io.StringWriter;
import java.util.stream.Stream;

/** Runs the command line inside the test's JVM. */
public final class Cli {
    private Cli() {}

    public static Child run(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status =
                Main.run(out, err, Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
        return new Child(status, out.toString(), err.toString());
    }
}
