"""Keeps a script from starting ADIOS2's SST anywhere but under `isolated`."""

import os
import signal
import socket
import sys


def require(seconds: int = 120) -> None:
    """Also ends the process after a while, since ADIOS2 waits without end for a peer that has failed."""
    others = sorted(name for _, name in socket.if_nameindex() if name != "lo")
    if others or os.environ.get("ATOM_SERVER_HOST") != "0.0.0.0" or os.environ.get("ADIOS2_IP") != "127.0.0.1":
        sys.exit(f"error: run this under testdata/peers/sst/isolated; interfaces besides lo: {others}")
    signal.alarm(seconds)
