/** Many processes on one series. */
@NullMarked
package io.openpmd4j.parallel;

import org.jspecify.annotations.NullMarked;
