/** What both ends of ADIOS2's SST share: the contact file, frames, messages and settings. No JVM library has them. The layouts were checked against ADIOS2 2.9, 2.10 and 2.12. */
@NullMarked
package io.openpmd4j.bp.internal.sst;

import org.jspecify.annotations.NullMarked;
