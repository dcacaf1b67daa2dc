/** How a series is stored, buffered and made durable. */
@NullMarked
package io.openpmd4j.options;

import org.jspecify.annotations.NullMarked;
