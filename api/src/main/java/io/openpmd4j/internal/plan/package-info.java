/** Plans how the boxes of a batch are stored and loaded, so that the cost follows their bytes. */
@NullMarked
package io.openpmd4j.internal.plan;

import org.jspecify.annotations.NullMarked;
