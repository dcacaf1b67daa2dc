/** Shows the steps of a container as a plain tree of iterations. */
@NullMarked
package io.openpmd4j.bp.internal.read;

import org.jspecify.annotations.NullMarked;
