"""Serves series on 127.0.0.1 with a delay, and has each reader take one plane of the middle iteration. See bench/remote."""

import argparse
import os
import shlex
import statistics
import subprocess
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy
import openpmd_api as api

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[3]
SIDE = 32
CONVERSIONS = {
    "ours.h5": [],
    "ours.bp5": [],
    "ours.zarr": [],
    "consolidated.zarr": ["--outconfig", '{"zarr": {"consolidate": "true"}}'],
}
H5PY_CACHES = [("none", 1 << 16), ("readahead", 1 << 16), *[("blockcache", 1 << bits) for bits in (14, 16, 18, 20)]]


class Server(ThreadingHTTPServer):
    request_queue_size = 64
    delay = 0.0

    def __init__(self, directory: Path) -> None:
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=str(directory)))
        self.requests: list[str] = []
        self.sent: list[int] = []


class Handler(SimpleHTTPRequestHandler):
    """Adds ranges to Python's file server."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def parse_request(self) -> bool:
        self.server.requests.append(self.raw_requestline.decode())
        time.sleep(self.server.delay)
        return super().parse_request()

    def do_GET(self) -> None:
        path = Path(self.translate_path(self.path))
        if "Range" not in self.headers or not path.is_file():
            super().do_GET()
            return
        first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        with path.open("rb") as file:
            file.seek(first)
            body = file.read(last - first + 1)
        self.send_response(206 if body else 416)
        self.send_header("Content-Range", f"bytes {first}-{first + len(body) - 1}/{path.stat().st_size}")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.server.sent.append(len(body))
        self.wfile.write(body)

    def log_message(self, *arguments: object) -> None:
        pass


def values(index: int) -> numpy.ndarray:
    return (numpy.arange(SIDE**3) % 1000 + index).astype("f4").reshape(SIDE, SIDE, SIDE)


def prepare(directory: Path, iterations: int) -> None:
    for name in ("reference.h5", "reference.bp5"):
        if not (directory / name).exists():
            options = '{"iteration_encoding": "variable_based"}' if name.endswith("bp5") else "{}"
            series = api.Series(str(directory / name), api.Access.create_linear, options)
            for index in range(iterations):
                iteration = series.write_iterations()[index]
                for component in "xyz":
                    iteration.meshes["E"][component].reset_dataset(api.Dataset(numpy.dtype("f4"), [SIDE] * 3))
                    iteration.meshes["E"][component].store_chunk(values(index))
                iteration.close()
            series.close()
    command = shlex.split(os.environ.get("BENCH_OPENPMD", shlex.quote(str(ROOT / "openpmd"))))
    for name, flags in CONVERSIONS.items():
        if not (directory / name).exists():
            subprocess.run(
                [*command, "convert", directory / "reference.h5", directory / name, *flags], check=True, stdout=sys.stderr
            )


def measure(server: Server, command: list[object], arguments: argparse.Namespace) -> str:
    index = arguments.iterations // 2
    seconds = []
    for _ in range(arguments.repeats):
        server.requests.clear()
        server.sent.clear()
        output = subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True, timeout=900)
        taken, listed, total = output.stdout.split()
        if float(total) != values(index)[SIDE // 2].sum(dtype="f8") or int(listed) not in (0, arguments.iterations):
            sys.exit(f"error: {command} has read something else")
        seconds.append(float(taken))
    return f"{len(server.requests)} | {sum(server.sent) / 1e6:.2f} | {statistics.median(seconds):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--iterations", type=int, default=1000)
    parser.add_argument("--delay", type=float, default=0.05, help="seconds added to each request")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    directory = arguments.directory.resolve() / f"remote-{arguments.iterations}"
    directory.mkdir(parents=True, exist_ok=True)
    prepare(directory, arguments.iterations)

    server = Server(directory)
    server.delay = arguments.delay
    threading.Thread(target=server.serve_forever, daemon=True).start()
    python = Path(sys.executable).parents[2] / "remote/bin/python"
    print("| Series | Reader | Task | Requests | MB | Seconds |\n|---|---|---|---|---|---|")
    for name in ("reference.h5", "reference.bp5", *CONVERSIONS):
        target = [f"http://127.0.0.1:{server.server_port}/{name}", arguments.iterations // 2]
        for mode, task in (("known", "plane"), ("list", "list and plane")):
            result = measure(server, [ROOT / "bench/remote-plane", *target, mode], arguments)
            print(f"| {name} | openpmd4j | {task} | {result} |", flush=True)
        for cache, block in H5PY_CACHES if name.endswith(".h5") else []:
            result = measure(server, [python, HERE / "remote_h5py.py", *target, "list", cache, block], arguments)
            print(f"| {name} | h5py, {cache} of {block >> 10} KiB | list and plane | {result} |", flush=True)


if __name__ == "__main__":
    main()
