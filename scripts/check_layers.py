"""Fails if an include in src/ or include/ breaks the order in src/layers.txt. Run it from the project's root."""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterator

SOURCES, PUBLIC = Path("src"), Path("include")
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)')


@dataclass
class Layers:
    depths: dict[Path, dict[str, int]] = field(default_factory=dict)  # for each ordered folder, its parts; 0 is the top
    private: list[Path] = field(default_factory=list)


def read_layers(text: str) -> Layers:
    layers = Layers()
    for line in text.splitlines():
        name, _, rest = line.partition("#")[0].partition(":")
        if name == "private":
            layers.private += map(Path, rest.split())
        elif name.strip():
            levels = enumerate(rest.split())
            layers.depths[Path(name)] = {part: depth for depth, level in levels for part in level.split("|")}
    return layers


def part_of(file: Path, folder: Path, depths: dict[str, int]) -> str:
    """The subfolder of `folder` that holds `file`, or "." if it lies directly there and has no place of its own."""
    return "." if file.parent == folder and file.name not in depths else file.relative_to(folder).parts[0]


def order_fault(layers: Layers, file: Path, header: Path) -> str | None:
    for folder, depths in layers.depths.items():
        if folder not in file.parents or folder not in header.parents:
            continue
        source, target = part_of(file, folder, depths), part_of(header, folder, depths)
        for part in (source, target):
            if part not in depths:
                return f'"{part}" has no place in the line for {folder}'
        if source != target and depths[target] <= depths[source]:
            return f'in {folder}, "{target}" is not below "{source}"'
    return None


def include_fault(layers: Layers, file: Path, name: str, quoted: bool) -> str | None:
    if ".." in Path(name).parts or not ((SOURCES / name).is_file() or (PUBLIC / name).is_file()):
        return "name a header by its path from src/ or include/" if quoted else None
    if (PUBLIC / name).is_file():
        # A private folder's public header ranks with that folder. The others are open to all.
        owner = SOURCES / Path(name).stem
        ranked = owner in layers.private and owner not in file.parents
        return order_fault(layers, file, owner / Path(name).name) if ranked else None
    if PUBLIC in file.parents:
        return "a public header may include only public headers"
    header = SOURCES / name
    for folder in layers.private:
        if folder in header.parents and folder not in file.parents:
            return f"{folder} is private"
    return order_fault(layers, file, header)


def faults(layers: Layers) -> Iterator[str]:
    for file in sorted([*SOURCES.rglob("*"), *PUBLIC.rglob("*")]):
        if file.suffix not in (".c", ".cpp", ".h"):
            continue
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
            found = INCLUDE.match(line)
            if found and (fault := include_fault(layers, file, found[2], found[1] == '"')):
                yield f"{file}:{number}: includes {found[2]}, but {fault} (see src/layers.txt)"


if __name__ == "__main__":
    sys.exit("\n".join(faults(read_layers((SOURCES / "layers.txt").read_text(encoding="utf-8")))) or None)
