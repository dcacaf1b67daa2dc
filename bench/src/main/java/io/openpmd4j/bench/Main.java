package io.openpmd4j.bench;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import java.util.List;

/** Runs the program that a launcher of this module names. */
public final class Main {
    private static final int USAGE = 2;
    private static final int FAILED = 3;

    private Main() {}

    public static void main(String[] arguments) {
        List<String> rest = List.of(arguments).subList(1, arguments.length);
        try {
            switch (arguments[0]) {
                case "workload" -> Workload.run(rest);
                case "commit-cost" -> CommitCost.run(rest);
                case "stream-end" -> StreamEnd.run(rest);
                case "remote-plane" -> RemotePlane.run(rest);
                case "rival" -> Rival.run(rest);
                default -> throw new MisuseException("there is no program " + arguments[0]);
            }
        } catch (OpenPmdException e) {
            System.err.println("error: " + e.getMessage());
            System.exit(e instanceof MisuseException ? USAGE : FAILED);
        }
    }
}
