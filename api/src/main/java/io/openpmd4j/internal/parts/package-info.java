/** An iteration that several writers store in parts, and how these are joined. Ranks and tasks both use it. */
@NullMarked
package io.openpmd4j.internal.parts;

import org.jspecify.annotations.NullMarked;
