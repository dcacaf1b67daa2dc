"""Packs a directory in the ways that Python can. usage: pack.py DIRECTORY OUTPUT_DIRECTORY"""

import sys
import tarfile
import zipfile
from pathlib import Path

source, output = Path(sys.argv[1]), Path(sys.argv[2])
files = [path for path in sorted(source.rglob("*")) if path.is_file()]

for name, method in [("bzip2.zip", zipfile.ZIP_BZIP2), ("zip64.zip", zipfile.ZIP_STORED)]:
    with zipfile.ZipFile(output / name, "w", method) as archive:
        for path in files:
            with archive.open(str(path.relative_to(source)), "w", force_zip64=True) as entry:
                entry.write(path.read_bytes())

with tarfile.open(output / "gnu.tar", "w", format=tarfile.GNU_FORMAT) as tar:
    tar.add(source, "run")
with tarfile.open(output / "pax.tar.gz", "w:gz", format=tarfile.PAX_FORMAT) as tar:
    tar.add(source, ".")
