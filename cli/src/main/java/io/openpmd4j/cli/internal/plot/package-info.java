/** Drawing pictures. */
@NullMarked
package io.openpmd4j.cli.internal.plot;

import org.jspecify.annotations.NullMarked;
