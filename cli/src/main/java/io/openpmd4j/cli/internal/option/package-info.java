/** The options and arguments that several commands share. */
@NullMarked
package io.openpmd4j.cli.internal.option;

import org.jspecify.annotations.NullMarked;
