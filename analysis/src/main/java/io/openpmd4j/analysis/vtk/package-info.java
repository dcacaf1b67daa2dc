/** Files for ParaView and VTK. Start at {@link io.openpmd4j.analysis.vtk.VtkHdf}. */
@NullMarked
package io.openpmd4j.analysis.vtk;

import org.jspecify.annotations.NullMarked;
