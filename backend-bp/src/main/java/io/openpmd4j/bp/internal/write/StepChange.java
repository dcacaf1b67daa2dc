package io.openpmd4j.bp.internal.write;

import io.openpmd4j.bp.internal.bp5.StepContent;

/** What a {@link StepRewriter} does to the steps, beyond removing iterations. */
interface StepChange {
    /** The first step that changes. */
    int firstStep();

    /** Whether a step's copy of an iteration goes. */
    default boolean drops(long index, int step) {
        return false;
    }

    /** Whether the result may hold something that a reader of older bookkeeping would misread. */
    default boolean raisesVersion() {
        return false;
    }

    /** Is told the first step that is rewritten. */
    default void start(int first) {}

    /** Changes what will be written for a stored step. It is called in order, for each that stays from the first rewritten on. */
    void apply(int step, StepContent content);
}
