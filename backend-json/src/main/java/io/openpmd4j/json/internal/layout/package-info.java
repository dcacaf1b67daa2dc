/** How openPMD-api lays out attributes and types in JSON and TOML. */
@NullMarked
package io.openpmd4j.json.internal.layout;

import org.jspecify.annotations.NullMarked;
