/** What the standard says of each attribute: what validation checks, and what standardizing brings about. */
@NullMarked
package io.openpmd4j.internal.standard;

import org.jspecify.annotations.NullMarked;
