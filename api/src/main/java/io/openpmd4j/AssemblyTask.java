package io.openpmd4j;

import io.openpmd4j.internal.parts.SharedDirectory;
import java.io.Serializable;

/**
 * A share of the work of making one iteration from the parts of a {@link SharedIteration}. It can be sent wherever a
 * {@link PartToken} can. Running it again, or twice at once, is harmless.
 */
public final class AssemblyTask implements Runnable, Serializable {
    private static final long serialVersionUID = 1;

    /** Where the parts are. */
    private final SharedDirectory directory;

    /** Its place among the tasks of the commit. */
    private final int number;

    /** The assembly step, as the backend has serialized it. */
    private final byte[] step;

    AssemblyTask(SharedDirectory directory, int number, byte[] step) {
        this.directory = directory;
        this.number = number;
        this.step = step;
    }

    /** Does the work, and waits for no other task. */
    @Override
    public void run() {
        directory.run(number, step);
    }
}
