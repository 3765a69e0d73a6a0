"""Calling the fitd on the PATH: one process for each call, whose files have no names and so cannot be left behind."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack

from fitd._errors import Refusal, Unavailable
from fitd._wire import Call, Reply, read_reply, write_part

HOW_TO_GET_IT = (
    "there is no program fitd on the PATH. In fitd's source tree, run `make build-packages && sudo make install`; "
    'or name a running service, as in url="http://localhost:8080"'
)


def call_command(call: Call) -> Reply:
    program = shutil.which("fitd")
    if not program:
        raise Unavailable(HOW_TO_GET_IT)
    arguments = [program, *call.route.split("/"), "--events", "--format", "npz" if call.wants_arrays else "json"]
    with ExitStack() as stack:
        descriptors = []
        for name, value in call.given_parts().items():
            file = stack.enter_context(tempfile.TemporaryFile())
            write_part(file, value)
            file.flush()
            descriptors.append(file.fileno())
            arguments.append(("" if name == "data" else f"--{name}-file=") + f"/dev/fd/{file.fileno()}")
        output = stack.enter_context(tempfile.TemporaryFile())
        # Should this process be killed, the fit dies too, when it next reports its progress to the broken pipe.
        process = stack.enter_context(
            subprocess.Popen(
                arguments, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE, pass_fds=descriptors
            )
        )
        stack.callback(process.wait)
        stack.callback(process.kill)
        complaint = _follow(process.stderr or (), call)
        if process.wait() != 0:
            raise Unavailable(f"{program} ended with status {process.returncode}. {complaint}".strip())
        output.seek(0)
        reply = read_reply(output, call.wants_arrays)
    return reply


def _follow(lines: Iterable[bytes], call: Call) -> str:
    """Passes on progress, raises a refusal, and returns whatever else was said."""
    others = []
    for line in lines:
        event = json.loads(line) if line.startswith(b"{") else None
        if event is None:
            others.append(line.decode(errors="replace"))
        elif "stage" not in event:
            raise Refusal(event)
        elif call.on_progress:
            call.on_progress(event)
    return "".join(others)
