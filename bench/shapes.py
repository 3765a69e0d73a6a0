"""A table of numbers in each shape that fitd reads."""
import gzip
from io import BytesIO

import numpy as np

from bench.client import as_json
from bench.data import Array


def names(cells: Array) -> list[str]:
    return [f"x{column}" for column in range(cells.shape[1])]


def json_rows(cells: Array) -> bytes:
    return as_json(cells)


def json_records(cells: Array) -> bytes:
    keys = names(cells)
    return as_json([dict(zip(keys, row.tolist())) for row in cells])


def json_columns(cells: Array) -> bytes:
    return as_json({"data": dict(zip(names(cells), cells.T.copy()))})


def json_lines(cells: Array) -> bytes:
    return json_records(cells)[1:-1].replace(b"},{", b"}\n{") + b"\n"


def csv(cells: Array) -> bytes:
    return b"\n".join([",".join(names(cells)).encode(), as_json(cells)[2:-2].replace(b"],[", b"\n"), b""])


def tabs(cells: Array) -> bytes:
    return csv(cells).replace(b",", b"\t")


def spaces(cells: Array) -> bytes:
    return csv(cells).replace(b",", b"  ")


def semicolons(cells: Array) -> bytes:
    """With decimal commas and Windows' line ends, as a spreadsheet saves it in much of Europe."""
    return csv(cells).translate(bytes.maketrans(b",.", b";,")).replace(b"\n", b"\r\n")


def quoted(cells: Array) -> bytes:
    return b'"' + csv(cells).replace(b",", b'","').replace(b"\n", b'"\n"')[:-1]


def packed_csv(cells: Array) -> bytes:
    return gzip.compress(csv(cells), compresslevel=1)


def npy(cells: Array) -> bytes:
    file = BytesIO()
    np.save(file, cells)
    return file.getvalue()
