"""What both ways of calling fitd exchange: a form of named parts out, and JSON or .npz back."""

import io
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import IO, Any

import numpy as np

Reply = dict[str, Any]


@dataclass(frozen=True)
class Call:
    route: str  # such as "gmm/fit"
    parts: Mapping[str, Any]  # the options and `data`; None is left out
    wants_arrays: bool = False
    on_progress: Callable[[Reply], None] | None = None

    def given_parts(self) -> dict[str, Any]:
        return {name: value for name, value in self.parts.items() if value is not None}


@dataclass(frozen=True)
class Rows:
    """Numbers for each row, which travel as a .npy file."""

    values: Any


def write_part(file: IO[bytes], value: Any) -> None:
    if isinstance(value, Rows):
        np.save(file, value.values, allow_pickle=False)
    else:
        file.write((value if isinstance(value, str) else json.dumps(value, default=_plain)).encode())


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else list(value)


def read_reply(file: IO[bytes], has_arrays: bool) -> Reply:
    if not has_arrays:
        return dict(json.load(file))
    with np.load(file, allow_pickle=False) as archive:
        arrays = {name: archive[name] for name in archive.files}
    return {**json.load(io.BytesIO(arrays.pop("reply.json"))), **arrays}
