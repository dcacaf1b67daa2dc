#!/usr/bin/env python
"""Decode chunks with the C libraries, and print how many were right. Each line: codec, label, size, CRC-32, Base64.

usage: decode.py FILE
"""

import base64
import bz2
import ctypes
import gzip
import struct
import sys
import zlib
from pathlib import Path

import numcodecs

BLOSC2 = ctypes.CDLL(str(next(Path(sys.prefix, "lib").glob("libblosc2.*"))))


def decode_blosc(chunk: bytes, size: int) -> bytes:
    out = ctypes.create_string_buffer(size + 1)
    assert BLOSC2.blosc2_decompress(chunk, len(chunk), out, size) == size, "c-blosc2 refuses it"
    assert bytes(numcodecs.Blosc().decode(chunk)) == out.raw[:size], "c-blosc and c-blosc2 differ"
    return out.raw[:size]


DECODERS = {
    "blosc": decode_blosc,
    "bzip2": lambda chunk, _: bz2.decompress(chunk),
    "gzip": lambda chunk, _: gzip.decompress(chunk),
    "lz4": lambda chunk, size: numcodecs.LZ4().decode(struct.pack("<i", size) + chunk),
    "zlib": lambda chunk, _: zlib.decompress(chunk),
    "zstd": lambda chunk, _: numcodecs.Zstd().decode(chunk),
}


def main(path: str) -> None:
    BLOSC2.blosc2_init()
    lines = Path(path).read_text().splitlines()
    for line in lines:
        codec, label, size, crc, chunk = line.split()
        try:
            raw = bytes(DECODERS[codec](base64.b64decode(chunk), int(size)))
        except Exception as error:
            sys.exit(f"{codec} {label} of {size} bytes: {error}")
        assert (len(raw), zlib.crc32(raw)) == (int(size), int(crc)), f"{codec} {label} of {size} bytes differs"
    print(len(lines))


if __name__ == "__main__":
    main(*sys.argv[1:])
