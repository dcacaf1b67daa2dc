"""Runs both ends of a stream, with the reader's output as the writer's input. Run it under testdata/peers/sst/isolated.

usage: stream.py PROGRAM STREAM STEPS ELEMENTS overlapping|singly OPTIONS
"""

import socket
import subprocess
import sys


def main(program: str, *arguments: str) -> int:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("error: ADIOS2 listens on every interface, so this runs only where there is none but lo")
    with (
        subprocess.Popen([program, "receive", *arguments], stdout=subprocess.PIPE) as reader,
        subprocess.Popen([program, "send", *arguments], stdin=reader.stdout) as writer,
    ):
        reader.stdout.close()
        if writer.wait():
            reader.kill()
    return writer.returncode or reader.returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
