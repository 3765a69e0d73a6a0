"""The seeded tables that the benchmarks use."""
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

SEED = 1
# The typical distance between two groups' centres, in standard deviations.
APART = {"separated": 12.0, "touching": 6.0, "overlapping": 3.0}
EXTREMES = ("separated", "overlapping")


@dataclass(frozen=True)
class Groups:
    cells: Array
    labels: NDArray[np.int64]


def groups(rows: int, columns: int, count: int, kind: str = "overlapping") -> Groups:
    """Gaussian groups of unequal size and shape, in correlated columns. More rows come from the same groups.

    Overlapping groups differ by less in each column as columns are added, so that wide ones overlap as narrow ones do.
    Otherwise each wide row would belong wholly to one group, which is the cheapest case for fitd."""
    random = np.random.default_rng([SEED, columns, count])
    shares = random.uniform(1, 3, count)
    centres = random.normal(0, APART[kind] / np.sqrt(2 * columns), (count, columns))
    labels = np.random.default_rng([SEED, rows]).choice(count, rows, p=shares / shares.sum())
    unlike = 0.4 / np.sqrt(columns) if kind == "separated" else 0.5 / columns
    shapes = np.eye(columns) + random.normal(0, unlike, (count, columns, columns))
    mixing = np.eye(columns) + random.normal(0, 0.3 / np.sqrt(columns), (columns, columns))
    cells = random.standard_normal((rows, columns))
    for group in range(count):
        members = labels == group
        cells[members] = cells[members] @ shapes[group] + centres[group]
    return Groups(cells @ mixing, labels)


def embeddings(rows: int, columns: int, count: int) -> Groups:
    """Vectors of length 1, as a model of text gives them. They share a direction, and vary along axes whose variances
    fall off as 1 / rank. Each topic has a centre and eight directions of its own."""
    random = np.random.default_rng([SEED, columns, count])
    shares = random.uniform(1, 3, count)
    labels = random.choice(count, rows, p=shares / shares.sum())
    turn = np.linalg.qr(random.standard_normal((columns, columns)))[0]
    spread = 1 / np.sqrt(np.arange(columns) + 10)
    cells = random.standard_normal((rows, columns)) * (spread / np.linalg.norm(spread)) @ turn
    for group in range(count):
        centre, *directions = random.standard_normal((9, columns)) / np.sqrt(columns)
        members = labels == group
        cells[members] += 0.4 * centre + random.normal(0, 0.1, (members.sum(), 8)) @ directions
    cells += 0.5 * turn[-1]
    return Groups(cells / np.linalg.norm(cells, axis=1, keepdims=True), labels)


def curved(rows: int, columns: int, dimensions: int) -> Array:
    """Rows near a smooth surface of a few dimensions. There are no groups, and a mixture can only tile it."""
    random = np.random.default_rng([SEED, columns, dimensions])
    waves, phases = random.standard_normal((dimensions, columns)), random.uniform(0, 2 * np.pi, columns)
    cells: Array = np.sin(random.uniform(-2, 2, (rows, dimensions)) @ waves + phases)
    return cells + random.normal(0, 0.05, cells.shape)


def noise(rows: int, columns: int) -> Array:
    """For reading and writing, where only the digits matter."""
    return np.random.default_rng(SEED).normal(50, 20, (rows, columns))


def with_missing(cells: Array, share: float = 0.1) -> Array:
    return np.where(np.random.default_rng(SEED).random(cells.shape) < share, np.nan, cells)


@dataclass(frozen=True)
class Regression:
    inputs: Array
    truth: Array
    target: Array  # the truth with noise


def sinc(rows: int, seed: int = SEED) -> Regression:
    """sin(x) / x on [−10, 10], with noise of 0.1 (Tipping 2001)."""
    random = np.random.default_rng(seed)
    x = random.uniform(-10, 10, (rows, 1))
    truth = np.sinc(x[:, 0] / np.pi)
    return Regression(x, truth, truth + random.normal(0, 0.1, rows))


def friedman(rows: int, seed: int = SEED) -> Regression:
    """Friedman's first function (1991) on the five inputs that it uses, with noise of 1."""
    random = np.random.default_rng(seed)
    x = random.random((rows, 5))
    truth = 10 * np.sin(np.pi * x[:, 0] * x[:, 1]) + 20 * (x[:, 2] - 0.5) ** 2 + 10 * x[:, 3] + 5 * x[:, 4]
    return Regression(x, truth, truth + random.standard_normal(rows))
