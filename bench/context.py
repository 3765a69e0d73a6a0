"""What every benchmark needs to know of this run: where things are, and how much to do."""
import os
import subprocess
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).parent.parent
PEERS = ROOT / "bench" / "peers"
CORES = len(os.sched_getaffinity(0))


class Failure(Exception):
    """A row could not be measured."""


@dataclass(frozen=True)
class Setup:
    build: Path
    scratch: Path
    with_peers: bool
    scale: float

    def rows(self, count: int, least: int = 200) -> int:
        return max(min(count, least), round(count * self.scale))

    def file(self, content: bytes, name: str = "body") -> Path:
        """A scratch file, which lasts until the name is used again."""
        path = self.scratch / name
        path.write_bytes(content)
        return path

    def fitd_on_path(self) -> AbstractContextManager[object]:
        return mock.patch.dict(os.environ, PATH=f"{self.build.resolve()}:{os.environ['PATH']}")

    def program(self, name: str) -> Path:
        return self.build / "bench" / name


def output_of(*command: object, **environment: str) -> str:
    done = subprocess.run([str(word) for word in command], env=os.environ | environment, capture_output=True, text=True)
    if done.returncode != 0:
        raise Failure(f"{command[0]} ended with status {done.returncode}: {done.stderr[-300:]}")
    return done.stdout
