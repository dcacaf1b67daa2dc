/** openPMD-api's JSON and TOML files: one tree in two syntaxes, held in memory and replaced as a whole. */
@NullMarked
package io.openpmd4j.json.internal;

import org.jspecify.annotations.NullMarked;
