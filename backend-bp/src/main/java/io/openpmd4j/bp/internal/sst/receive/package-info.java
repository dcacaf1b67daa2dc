/** The reading end of SST: it takes the metadata of each step, and fetches values when they are loaded. */
@NullMarked
package io.openpmd4j.bp.internal.sst.receive;

import org.jspecify.annotations.NullMarked;
