/** What the tests of all modules share. */
@NullMarked
package io.openpmd4j.testdata;

import org.jspecify.annotations.NullMarked;
