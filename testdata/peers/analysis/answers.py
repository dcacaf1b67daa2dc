"""Prints what openPMD-viewer or openPMD-beamphysics find in a file.

Usage: answers.py viewer DIRECTORY | laser DIRECTORY | bunch FILE | new-bunch FILE

Each line has a question, an absolute tolerance and the values, separated by tabs.
Where a peer has another convention than ours, its answer is converted here.
"""

import sys
from typing import Any

import numpy as np
from scipy.constants import c, e

PRECISION = 1e-10
FIT_PRECISION = 1e-6


def say(question: str, values: Any, scale: float | None = None) -> None:
    """Prints an answer. The tolerance is relative to its largest value, or to a scale."""
    array = np.ravel(values)
    precision = 1e-6 if array.dtype == np.float32 else PRECISION
    largest = np.abs(array).max(initial=0) if scale is None else scale
    numbers = [precision * float(largest), *map(float, array)]
    print(question, *(repr(x).replace("nan", "NaN") for x in numbers), sep="\t")


def components(about: dict[str, Any]) -> list[Any]:
    stored = list(about["avail_components"])
    cartesian = ["x", "y"] if about["geometry"] == "thetaMode" else []
    return stored + cartesian if stored else [None]


def viewer_field(series: Any, index: int, mesh: str, component: str | None) -> None:
    name = f"{index} {mesh}" + (f"/{component}" if component else "")
    about = series.fields_metadata[mesh]
    values, info = series.get_field(mesh, component, iteration=index)
    doubled = []
    if about["geometry"] == "thetaMode":
        # The viewer shows a sample on the axis twice.
        doubled = np.flatnonzero(info.r == 0)[:1]
        radial = about["axis_labels"].index("r")
        for mode in about["avail_circ_modes"]:
            for angle in (0.0, 0.9):
                m = mode if mode == "all" else int(mode)
                plane, _ = series.get_field(mesh, component, iteration=index, m=m, theta=angle)
                say(f"plane {name} {angle} {mode}", np.delete(plane, doubled, radial))
        # It takes the nearest radius and the one before, and so interpolates only at points such as these.
        volume, _ = series.get_field(mesh, component, iteration=index, theta=None)
        say(f"cartesian {name} 2 3", volume[2:6:3, 2:6:3])
    else:
        say(f"field {name}", values)
    for label in info.axes.values():
        points = np.delete(getattr(info, label), doubled if label == "r" else [])
        say(f"axis {name} {label}", points)


def viewer_beam(series: Any, index: int, species: str, least_uz: float | None) -> None:
    select = None if least_uz is None else {"uz": [least_uz, None]}
    which = {"species": species, "iteration": index, "select": select}
    name = f"{index} {species} " + ("-" if select is None else f"uz>{least_uz!r}")
    quantities = ["x", "y", "z", "ux", "uy", "uz", "w"]
    columns = dict(zip(quantities, series.get_particle(quantities, **which), strict=True))
    for quantity, values in columns.items():
        say(f"particles {name} {quantity}", values)
    say(f"figure {name} charge", series.get_charge(**which))
    for first, second, pair in [
        ("gamma.mean", "gamma.spread", series.get_mean_gamma(**which)),
        ("emittance.x", "emittance.y", series.get_emittance(**which)),
        ("divergence.x", "divergence.y", series.get_divergence(**which)),
    ]:
        say(f"figure {name} {first}", pair[0])
        say(f"figure {name} {second}", pair[1])
    say(f"current {name}", series.get_current(bins=10, **which)[0])
    sums = np.histogram2d(columns["z"], columns["uz"], (6, 4), weights=columns["w"])
    say(f"histogram {name} z uz", sums[0])
    # Its nslices counts edges, and its bins start a quarter of their width before the first.
    *emittances, weights, centres = series.get_emittance(description="all-slices", nslices=6, **which)
    width = centres[1] - centres[0]
    first = float(np.average(columns["z"], weights=columns["w"]) + centres[0] - width / 2)
    slices = f"slices {name} z 5 {first!r} {first + 5 * float(width)!r}"
    say(f"{slices} emittance.x", emittances[0])
    say(f"{slices} emittance.y", emittances[1])
    say(f"{slices} weight", weights)
    averaged = series.get_emittance(description="slice-averaged", nslices=6, **which)
    say(f"{slices} emittance.x average", averaged[0])
    first, width = float(columns["z"].min()), 2e-6
    # It leaves out the particle on the first edge.
    spreads = series.get_sigma_gamma_slice(width, **which)[0][1:4]
    say(f"slices {name} z 3 {first + width!r} {first + 4 * width!r} gamma.spread", spreads)


def viewer(directory: str) -> None:
    from openpmd_viewer import ParticleTracker
    from openpmd_viewer.addons import LpaDiagnostics

    # The viewer's h5py reader forgets the unitSI of an integer positionOffset.
    series = LpaDiagnostics(directory, backend="openpmd-api")
    for index in series.iterations:
        for mesh in series.avail_fields:
            for component in components(series.fields_metadata[mesh]):
                viewer_field(series, index, mesh, component)
        for species in series.avail_species:
            viewer_beam(series, index, species, None)
            viewer_beam(series, index, species, 19.0)
    species = series.avail_species[0]
    fastest = ParticleTracker(
        series, species=species, iteration=series.iterations[-1], select={"uz": [23.0, None]}, preserve_particle_index=True
    )
    tracks = series.iterate(series.get_particle, ["z"], species=species, select=fastest)[0]
    for particle, track in zip(fastest.selected_pid, np.transpose(tracks), strict=True):
        say(f"track - {species} {particle} z", track, np.nanmax(np.abs(track)))
    time = float(0.4 * series.tmin + 0.6 * series.tmax)
    series.get_particle(["w"], species=series.avail_species[0], t=time)
    say(f"nearest - {time!r}", series.current_iteration)


def laser(directory: str) -> None:
    from openpmd_viewer.addons import LpaDiagnostics

    series = LpaDiagnostics(directory, backend="openpmd-api")
    for index in series.iterations:
        which = {"iteration": index, "pol": "x"}
        name = f"{index} E/x"
        envelope, info = series.get_laser_envelope(**which)
        say(f"envelope {name}", envelope)
        say(f"spectrum {name}", series.get_spectrum(**which)[0])
        # Its frequencies take the box for one cell shorter than it is, and its a0 the highest sample.
        box = (len(info.z) - 1) / len(info.z)
        omega = series.get_main_frequency(method="fit", **which) * box
        a0 = series.get_a0(**which) * series.get_main_frequency(**which) / omega
        across = "r" if "r" in info.axes.values() else "x"
        for figure, value in [
            ("omega", omega),
            ("a0", a0),
            ("duration", series.get_ctau(**which) / c),
            (f"waist.{across}", series.get_laser_waist(**which)),
        ]:
            say(f"laser {name} {figure}", value, abs(value) * FIT_PRECISION / PRECISION)


def bunch(path: str) -> None:
    from beamphysics import ParticleGroup
    from beamphysics.statistics import twiss_calc

    group = ParticleGroup(path)
    units = dict.fromkeys(["x", "y", "z", "t", "gamma"], 1.0)
    units |= dict.fromkeys(["px", "py", "pz"], e / c) | {"kinetic_energy": e}
    for key, unit in units.items():
        ours = key.replace("_e", "E")
        # A slow particle's kinetic energy is a difference there, as exact as its total.
        size = np.abs(group["energy" if key == "kinetic_energy" else key]).max() * unit
        say(f"particles - - - {ours}", group[key] * unit, size)
        say(f"figure - - - {ours}.mean", group.avg(key) * unit, size)
        say(f"figure - - - {ours}.spread", group.std(key) * unit, size)
    say("figure - - - charge", group.charge * np.sign(group.species_charge))
    # Its covariances have the divisor of a sample; ours have the sum of the weights.
    share = 1 - np.sum(group.weight**2) / np.sum(group.weight) ** 2
    for plane in "xy":
        say(f"figure - - - emittance.{plane}", group[f"norm_emit_{plane}"] * share)
        twiss = twiss_calc(group.cov(plane, plane + "p") * share)
        say(f"figure - - - twissEmittance.{plane}", twiss["emit"])
        for key in ("alpha", "beta", "gamma"):
            say(f"figure - - - twiss{key.title()}.{plane}", twiss[key])
    # Its slices have equally many particles, so each is one bin of ours.
    for part in group.split(4, key="z"):
        one = f"slices - - - z 1 {float(part.z.min())!r} {float(part.z.max())!r}"
        share = 1 - np.sum(part.weight**2) / np.sum(part.weight) ** 2
        say(f"{one} emittance.x", part["norm_emit_x"] * share)
        say(f"{one} kineticEnergy.spread", part["sigma_energy"] * e, part.energy.max() * e)


def new_bunch(path: str) -> None:
    from beamphysics import ParticleGroup

    count = 400
    noise = np.random.default_rng(7).normal(size=(8, count))
    data = {
        "x": 1e-4 * noise[0],
        "y": 2e-4 * noise[1] + 1e-3,
        "z": 1e-3 * noise[2],
        "t": 1e-12 * noise[3] + 5e-9,
        "px": 1e3 * (noise[4] + noise[0]),
        "py": 2e3 * (noise[5] - noise[1]),
        "pz": 1e5 * noise[6] + 4e7,
        "weight": 1e-13 * np.exp(noise[7]),
        "status": np.ones(count, dtype=int),
        "species": "electron",
    }
    ParticleGroup(data=data).write(path)
    bunch(path)


if __name__ == "__main__":
    peers = {"viewer": viewer, "laser": laser, "bunch": bunch, "new-bunch": new_bunch}
    peers[sys.argv[1]](sys.argv[2])
