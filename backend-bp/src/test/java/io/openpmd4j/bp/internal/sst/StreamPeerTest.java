package io.openpmd4j.bp.internal.sst;

import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Streams to and from the real ADIOS2. {@code -Dsst.seed} and {@code -Dsst.edge} choose other random series. */
@Tag(Peers.TAG)
class StreamPeerTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            receive           | current  |
            receive           | current  | --encoding group_based
            receive           | current  | UseOneTimeAttributes=true StepDistributionMode=OnDemand
            receive           | previous |
            send              | current  |
            send              | current  | encoding='group' dataset.compression='bzip2' adios2.sst.statistics=true
            send              | previous |
            sendDiscarding    | current  |
            sendToTwoInTurn   | current  | adios2.sst.distribution='on_demand'
            receiveDiscarding | current  |
            peersDie          | current  |
            refuse            | current  | MarshalMethod=BP
            leaveHoldingSteps | current  |
            receiveFromRanks  | mpi      |
            sendToRanks       | mpi      |
            """)
    void agreesWithAdios2(String scenario, String environment, String choices, @TempDir Path directory) {
        List<String> options = new ArrayList<>(Streams.QUICK_START);
        for (String property : List.of("project.root", "user.home", "sst.seed", "sst.edge")) {
            if (System.getProperty(property) != null) {
                options.add("-D" + property + "=" + System.getProperty(property));
            }
        }
        List<Object> command = Child.java(options, PeerScenarios.class, scenario, directory, environment);
        command.add(0, Peers.inProject("testdata/peers/sst/isolated"));
        command.addAll(choices == null ? List.of() : List.of(choices.split(" ", -1)));
        Child.run(command).succeeded();
    }
}
