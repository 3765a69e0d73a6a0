"""Starting and stopping fitd and the scikit-learn service on loopback, and reading their use of memory."""
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

from bench.context import CORES, ROOT, Failure, Setup

HOST = "127.0.0.1"
START_SECONDS = 60


@dataclass(frozen=True)
class Service:
    port: int
    pid: int

    def url(self, path: str) -> str:
        return f"http://{HOST}:{self.port}{path}"

    def peak_memory(self) -> int:
        """The most bytes that have been resident since the process began."""
        return int(re.findall(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{self.pid}/status").read_text())[0]) * 1024


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return int(probe.getsockname()[1])


def answers(port: int) -> bool:
    connection = HTTPConnection(HOST, port, timeout=START_SECONDS)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()


@contextmanager
def running(command: list[str], environment: dict[str, str], stop_gently: bool) -> Iterator[Service]:
    port = free_port()
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("FITD_")}
    with subprocess.Popen([*command, "--host", HOST, "--port", str(port)], env=inherited | environment,
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + START_SECONDS
            while not answers(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise Failure(f"{' '.join(command)} did not start")
                time.sleep(0.01)
            yield Service(port, process.pid)
        finally:
            if stop_gently:
                process.terminate()
            else:
                process.kill()


def fitd(setup: Setup, threads: int = CORES) -> AbstractContextManager[Service]:
    """Killed at the end, since it would answer SIGTERM by serving for two seconds more."""
    return running([str(setup.build / "fitd"), "--threads", str(threads)], {}, stop_gently=False)


def scikit_learn(workers: int = 1) -> AbstractContextManager[Service]:
    """One worker has every core for its BLAS and OpenMP; several have one each."""
    command = [sys.executable, "-m", "uvicorn", "bench.peers.sklearn_service:app", "--app-dir", str(ROOT),
               "--loop", "uvloop", "--http", "httptools", "--no-access-log", "--workers", str(workers)]
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return running(command, one_thread if workers > 1 else {}, stop_gently=True)
