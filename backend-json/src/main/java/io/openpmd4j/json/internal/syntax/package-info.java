/** JSON and TOML text, and the numbers in it. */
@NullMarked
package io.openpmd4j.json.internal.syntax;

import org.jspecify.annotations.NullMarked;
