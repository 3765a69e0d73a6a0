"""The usual quick ways in Python from a table's text to an array, and back."""
from io import BytesIO
from operator import itemgetter

import numpy as np
import orjson
import pandas

from bench.data import Array


def from_records(records: list[dict[str, float]]) -> Array:
    return np.array(list(map(itemgetter(*records[0]), records)), dtype=np.float64)


def read_rows(text: bytes) -> Array:
    return np.array(orjson.loads(text), dtype=np.float64)


def read_records(text: bytes) -> Array:
    return from_records(orjson.loads(text))


def read_columns(text: bytes) -> Array:
    return np.array(list(orjson.loads(text)["data"].values()), dtype=np.float64).T


def read_lines(text: bytes) -> Array:
    return from_records(list(map(orjson.loads, text.splitlines())))


def read_delimited(text: bytes, separator: str = ",", decimal: str = ".") -> pandas.DataFrame:
    """With the default float parser, which is quicker than the exact one."""
    return pandas.read_csv(BytesIO(text), sep=separator, decimal=decimal)


def read_packed(file: bytes) -> pandas.DataFrame:
    return pandas.read_csv(BytesIO(file), compression="gzip")


def write_csv(frame: pandas.DataFrame) -> str:
    return str(frame.to_csv(index=False))
