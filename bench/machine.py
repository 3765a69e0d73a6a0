"""The hardware and versions that a run's figures belong to, and the most that the hardware can do."""
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from platform import machine, python_version

from bench.context import CORES, Setup, output_of

PEAK_RUNS = 8  # a shared machine is slow for seconds at a time
PYTHON_PEERS = ["scikit-learn", "numpy", "pandas", "orjson", "fastapi", "uvicorn"]
DEBIAN_PEERS = {"Armadillo": "libarmadillo-dev", "dlib": "libdlib-dev", "R": "r-base-core", "mclust": "r-cran-mclust",
                "kernlab": "r-cran-kernlab", "OpenBLAS": "libopenblas-pthread-dev"}


@dataclass(frozen=True)
class Peak:
    operations: float  # a second, on doubles
    bytes_read: float  # a second


@cache
def peak(setup: Setup) -> Peak:
    runs = [output_of(setup.program("peak")).split() for _ in range(PEAK_RUNS)]
    return Peak(*(max(map(float, figures)) for figures in zip(*runs)))


def processor() -> str:
    about = Path("/proc/cpuinfo").read_text()
    names = re.findall(r"model name\s*: (.*)", about)
    vectors = "AVX-512" if "avx512f" in about else "AVX2" if "avx2" in about else machine()
    return f"{names[0] if names else 'an unnamed processor'} ({vectors})"


def debian_versions() -> list[str]:
    if not Path("/var/lib/dpkg").exists():
        return []
    return [f"{name} {output_of('dpkg-query', '-W', '-f', '${source:Upstream-Version}', package).split('+')[0]}"
            for name, package in DEBIAN_PEERS.items()]


def describe(setup: Setup) -> Iterator[str]:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    yield (f"- Machine: {CORES} cores of {processor()}, {memory / 2**30:.0f} GiB; load average "
           f"{os.getloadavg()[0]:.1f} at the start.")
    yield f"- {output_of(setup.build / 'fitd', '--version').strip()}."
    if setup.with_peers:
        peers = [f"Python {python_version()}", *(f"{name} {version(name)}" for name in PYTHON_PEERS)]
        yield f"- Peers: {', '.join(peers + debian_versions())}."
    if setup.scale != 1:
        yield f"- Every table has {setup.scale:g} times the rows that are stated, so these figures mean little."
