/** One class for each command. */
@NullMarked
package io.openpmd4j.cli.internal.command;

import org.jspecify.annotations.NullMarked;
