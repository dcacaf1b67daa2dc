/** Servers that tests start on the loopback address. */
@NullMarked
package io.openpmd4j.testdata.server;

import org.jspecify.annotations.NullMarked;
