/** Units as text: those that people type, and those that give short numbers. */
@NullMarked
package io.openpmd4j.analysis.internal.unit;

import org.jspecify.annotations.NullMarked;
