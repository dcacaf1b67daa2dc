/** The {@code openpmd} command. It uses the public API only, and offers none of its own. */
@NullMarked
package io.openpmd4j.cli;

import org.jspecify.annotations.NullMarked;
