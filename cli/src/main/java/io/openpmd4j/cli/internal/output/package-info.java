/** Text for the terminal, and tables for files. */
@NullMarked
package io.openpmd4j.cli.internal.output;

import org.jspecify.annotations.NullMarked;
