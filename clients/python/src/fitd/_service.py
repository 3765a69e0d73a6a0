"""Calling a service over HTTP. Each call has its own connection, whose closing stops the work."""

import io
import json
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import urllib3

from fitd._errors import Refusal, Unavailable
from fitd._wire import Call, Reply, read_reply, write_part

CONNECT_SECONDS = 10.0
PATIENCE_SECONDS = 60.0  # how long a busy service is waited for, in all
USUAL_WAIT_SECONDS = 1.0  # the least, and the wait where there is no Retry-After
BUSY = (429, 503)
EVENTS = "text/event-stream"


def call_service(call: Call, url: str, token: str | None) -> Reply:
    encode_form: Callable[..., tuple[bytes, str]] = urllib3.encode_multipart_formdata
    body, content_type = encode_form({name: _bytes_of(value) for name, value in call.given_parts().items()})
    accept = "application/x-npz" if call.wants_arrays else EVENTS if call.on_progress else "application/json"
    headers = {"Content-Type": content_type, "Accept": accept} | ({"Authorization": f"Bearer {token}"} if token else {})
    try:
        with urllib3.PoolManager(
            headers=headers, retries=False, timeout=urllib3.Timeout(connect=CONNECT_SECONDS)
        ) as pool:
            return _post_patiently(pool, f"{url.rstrip('/')}/v1/{call.route}", body, call)
    except urllib3.exceptions.HTTPError as error:
        raise Unavailable(f"no answer from {url}: {error}") from error


def _bytes_of(value: Any) -> bytes:
    file = io.BytesIO()
    write_part(file, value)
    return file.getvalue()


def _post_patiently(pool: Any, address: str, body: bytes, call: Call) -> Reply:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        with pool.urlopen(
            "POST", address, body=body, headers=pool.headers, preload_content=False, redirect=False
        ) as response:
            try:
                return _read(response, call)
            except Refusal as refusal:
                wait = max(urllib3.Retry().get_retry_after(response) or 0, USUAL_WAIT_SECONDS)
                if refusal.status not in BUSY or time.monotonic() + wait > deadline:
                    raise
        time.sleep(wait)


def _read(response: Any, call: Call) -> Reply:
    content_type = response.headers.get("Content-Type", "")
    if content_type.startswith("application/problem+json"):
        raise Refusal(json.loads(response.read()))
    if response.status != 200:  # from a proxy, or from something that is not fitd
        raise Refusal(
            {"status": response.status, "code": "http", "detail": f"HTTP {response.status} {response.reason}"}
        )
    if not content_type.startswith(EVENTS):
        return read_reply(io.BytesIO(response.read()), call.wants_arrays)
    kind = b""
    for line in _lines(response.stream()):
        field, _, value = line.partition(b": ")
        if field == b"event":
            kind = value
        elif field == b"data" and kind == b"result":
            return dict(json.loads(value))
        elif field == b"data" and kind == b"error":
            raise Refusal(json.loads(value))
        elif field == b"data" and call.on_progress:
            call.on_progress(json.loads(value))
    raise Unavailable("the service's events ended without a result")


def _lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    begun = bytearray()
    for chunk in chunks:
        *ended, rest = chunk.split(b"\n")
        for end in ended:
            yield bytes(begun) + end
            begun.clear()
        begun += rest
