package io.openpmd4j.cli;

import io.openpmd4j.testdata.Peers;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks openPMD-viewer or openPMD-beamphysics what it finds in a series. */
final class PeerView {
    private PeerView() {}

    static Map<String, Double> of(Object... arguments) {
        Object[] words = Stream.concat(
                        Stream.of(Peers.inProject("testdata/peers/derived/view.py")), Stream.of(arguments))
                .toArray();
        return Peers.run("analysis", "python", words)
                .succeeded()
                .lines()
                .map(line -> line.split(" ", -1))
                .collect(Collectors.toMap(line -> line[0], line -> Double.valueOf(line[1])));
    }
}
