"""Requests, sent by curl so that the client is not what is timed."""
import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import orjson

from bench import timing
from bench.context import Failure, Setup, output_of
from bench.service import Service

FIT, PREDICT = "/v1/gmm/fit", "/v1/gmm/predict"
RVM_FIT, RVM_PREDICT = "/v1/rvm/fit", "/v1/rvm/predict"
JSON, CSV, FORM = "application/json", "text/csv", "multipart/form-data"
NPY, NPZ = "application/x-npy", "application/x-npz"
PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Timed:
    seconds: float  # from connecting to the reply's last byte
    stages: dict[str, float]  # Server-Timing, in seconds
    reply_size: int


@dataclass(frozen=True)
class Request:
    path: str
    body: Path
    content_type: str = JSON  # FORM sends the body as the part `data`
    accept: str = JSON
    model: Path | None = None  # another part of a form

    def send(self, service: Service, reply: Path = Path(os.devnull)) -> Timed:
        upload = (["--form", f"data=@{self.body}"] if self.content_type == FORM else
                  ["--data-binary", f"@{self.body}", "--header", f"Content-Type: {self.content_type}"])
        upload += ["--form", f"model=@{self.model}"] if self.model else []
        written = output_of("curl", "--disable", "--silent", "--show-error", "--noproxy", "*", *upload,
                            "--header", "Expect:", "--header", f"Accept: {self.accept}", "--output", reply,
                            "--max-time", PATIENCE_SECONDS, "--dump-header", "-",
                            "--write-out", "%{http_code} %{time_total} %{size_download}", service.url(self.path))
        status, seconds, size = written.split()[-3:]
        if status != "200":
            raise Failure(f"{self.path} answered {status} {reply.read_text()[:300]}")
        stages = {name: float(value) / 1e3 for name, value in re.findall(r"(\w+);dur=([\d.]+)", written)}
        return Timed(float(seconds), stages, int(size))

    def kept_as(self, name: str) -> "Request":
        """Moves the body to a scratch file of its own, so that the next request does not replace it."""
        return replace(self, body=self.body.rename(self.body.with_name(name)))

    def fetch(self, service: Service) -> tuple[Timed, bytes]:
        reply = self.body.with_name("reply")
        return self.send(service, reply), reply.read_bytes()

    def answer(self, service: Service) -> Any:
        return orjson.loads(self.fetch(service)[1])

    def timed_answer(self, service: Service) -> tuple[float, Any]:
        timed, reply = self.fetch(service)
        return timed.seconds, orjson.loads(reply)

    def best(self, service: Service) -> float:
        return timing.best(lambda: self.send(service).seconds)

    def best_stage(self, service: Service, stage: str) -> float:
        return timing.best(lambda: self.send(service).stages[stage])

    def best_and_answer(self, service: Service) -> tuple[float, Any]:
        """The first run keeps its reply, and any others throw theirs away."""
        replies: list[bytes] = []

        def run() -> float:
            if replies:
                return self.send(service).seconds
            timed, reply = self.fetch(service)
            replies.append(reply)
            return timed.seconds

        return timing.best(run), orjson.loads(replies[0])


def as_json(document: object) -> bytes:
    """Arrays go as nested lists, and NaN as null."""
    return bytes(orjson.dumps(document, option=orjson.OPT_SERIALIZE_NUMPY))


def json_request(setup: Setup, path: str, **members: object) -> Request:
    """Good until the next is made, since they share a file."""
    return Request(path, setup.file(as_json(members)))
