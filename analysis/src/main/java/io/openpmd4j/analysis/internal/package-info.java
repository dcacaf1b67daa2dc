/** What the records of a species mean, as recipes for one value per particle. */
@NullMarked
package io.openpmd4j.analysis.internal;

import org.jspecify.annotations.NullMarked;
