/** The writing end of SST: a server that keeps steps until its readers release them. */
@NullMarked
package io.openpmd4j.bp.internal.sst.send;

import org.jspecify.annotations.NullMarked;
