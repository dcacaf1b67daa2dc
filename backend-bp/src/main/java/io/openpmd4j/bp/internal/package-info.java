/**
 * ADIOS2's BP files, for which no JVM library exists. The layouts were checked against ADIOS2 2.10 and 2.12.
 *
 * <p>Reading has two layers: {@code Steps} turns the bytes of BP3, BP4 or BP5 into named attributes and variables, and
 * {@code Catalog} turns those into iterations. Writing has three pieces: a {@code DataFile} takes the values, a
 * {@code VariableRecord} says where they went, and the {@code StepLog} joins any number of such records into steps.
 */
@NullMarked
package io.openpmd4j.bp.internal;

import org.jspecify.annotations.NullMarked;
