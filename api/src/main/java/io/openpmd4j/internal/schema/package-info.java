/** What the openPMD standard means: where a tree keeps its iterations and records, and which attributes they need. */
@NullMarked
package io.openpmd4j.internal.schema;

import org.jspecify.annotations.NullMarked;
