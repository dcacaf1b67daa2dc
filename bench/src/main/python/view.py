"""Measures how soon the viewer's first pictures show in a headless Chromium that is running already."""

import argparse
import http.client
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import beam

ROOT = Path(__file__).resolve().parents[4]
DRAWN = "canvas[aria-label]"
COMPLETE = ".panel[aria-busy=false] canvas[aria-label]"
AWAIT = """
const [selector, done] = arguments;
const look = () => document.querySelector(selector) ? requestAnimationFrame(() => done()) : setTimeout(look, 5);
look();
"""


class Browser:
    """The few calls of the WebDriver protocol that are needed."""

    def __init__(self, port: int) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=600)
        flags = ["--headless", "--window-size=1400,900", "--disable-gpu", "--disable-quic", "--no-proxy-server"]
        flags += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-component-update"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        wanted = {"goog:chromeOptions": {"binary": shutil.which("chromium"), "args": flags}, "timeouts": {"script": 500_000}}
        self.path = "/session"
        self.path += "/" + self.call("POST", "", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]

    def call(self, method: str, name: str, body: object = None) -> Any:
        self.connection.request(method, self.path + name, json.dumps(body or {}))
        response = self.connection.getresponse()
        value = json.load(response)["value"]
        if response.status != 200:
            raise RuntimeError(value["message"])
        return value

    def open(self, address: str) -> None:
        self.call("POST", "/url", {"url": address})

    def wait_for(self, selector: str) -> None:
        self.call("POST", "/execute/async", {"script": AWAIT, "args": [selector]})


@contextmanager
def running(command: list[object], pattern: str, **variables: str) -> Iterator[str]:
    """Starts a server, and gives the first match of a pattern in what it prints."""
    words = [str(word) for word in command]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, env=os.environ | variables) as process:
        try:
            yield next(found[1] for line in process.stdout or () if (found := re.search(pattern, line)))
        finally:
            process.terminate()


def show(browser: Browser, series: Path) -> tuple[float, float, float]:
    """Returns the seconds from the command to its address, to the first picture, and to the complete one."""
    start = time.perf_counter()
    with running([ROOT / "openpmd", "view", series, "--no-browser"], r"(http://\S+)", JAVA_OPTS="-Xmx256m") as address:
        printed = time.perf_counter() - start
        browser.open(address)
        browser.wait_for(DRAWN)
        first = time.perf_counter() - start
        browser.wait_for(COMPLETE)
        complete = time.perf_counter() - start
        browser.open("about:blank")
    return printed, first, complete


def report(name: str, seconds: list[float], target: float | None) -> bool:
    median = statistics.median(seconds)
    print(f"| {name} | {median:.2f} ({min(seconds):.2f} to {max(seconds):.2f}) | {target or ''} |", flush=True)
    return target is None or median <= target


def measure(browser: Browser, directory: Path, runs: int, particles: int) -> bool:
    print("| Work | Seconds (range) | Target |\n|---|---|---|")
    met = []
    for number, name in enumerate(("s_%T.h5", "s.h5", "s_%T.bp5", "s.bp5", "s.zarr")):
        series = directory / str(number) / name
        subprocess.run([ROOT / "bench/workload", "write-many", series], check=True, stdout=subprocess.DEVNULL)
        times = [show(browser, series)[1] for _ in range(runs)]
        met.append(report(f"From the command to the first picture of 4,000 iterations, `{name}`", times, 2))
    beam.write(directory / "beam_0.h5", particles)
    os.sync()
    results = [show(browser, directory / "beam_0.h5") for _ in range(runs)]
    coarse = [first - printed for printed, first, _ in results]
    met.append(report(f"From opening the page to a coarse phase space of {particles:,} particles", coarse, 1))
    report("The same, to the exact one", [complete - printed for printed, _, complete in results], None)
    return all(met)


def main() -> int:
    parser = argparse.ArgumentParser(prog="view", description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--particles", type=int, default=100_000_000, help="56 bytes each (default: 100 million)")
    arguments = parser.parse_args()
    subprocess.run([ROOT / "openpmd", "--version"], check=True, stdout=subprocess.DEVNULL)
    with tempfile.TemporaryDirectory() as directory, running(["chromedriver"], r"successfully on port (\d+)") as port:
        browser = Browser(int(port))
        try:
            return 0 if measure(browser, Path(directory), arguments.runs, arguments.particles) else 1
        finally:
            browser.call("DELETE", "")


if __name__ == "__main__":
    sys.exit(main())
