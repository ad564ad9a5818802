#!/usr/bin/env python3
"""Checks that each folder includes only the folders before it, so that there is no circle among them."""

import re
import sys
from pathlib import Path

# Folders in one string are side by side: none of them may include another.
LIBRARY = ["include", "libredux/base", "libredux/model", "libredux/cpu libredux/cuda", "libredux/run", "libredux/exact",
           "libredux/bins", "libredux/shapes/variants",
           " ".join(f"libredux/shapes/{name}" for name in "array axes keys scan segments".split())]
ANNOTATE = [f"tools/annotate/{name}" for name in "front model match trace check emit gpu program".split()]
ORDERS = [
    [*LIBRARY, "tools/common", "tools/redux"],
    [*LIBRARY[:7], "libredux/loop"],
    [*LIBRARY[:2], "libredux/mpi libredux/preload", "tools/redux"],
    ["include", "tools/common", *ANNOTATE, "tools/annotate"],
    ["tools/common", "tools/cc"],
]
# The emitter prints the model, and may not analyse.
BARRED = {(f"tools/annotate/{late}", f"tools/annotate/{early}") for late in ("emit", "gpu")
          for early in ("match", "trace", "check")}
SHARED = {Path("libredux/model/ops.def")}
FOLDERS = {folder for order in ORDERS for level in order for folder in level.split()}
ALLOWED = {(late, early) for order in ORDERS for i, level in enumerate(order) for late in level.split()
           for early in " ".join(order[:i]).split()} - BARRED


def folder_of(path: Path) -> str:
    return next((str(parent) for parent in path.parents if str(parent) in FOLDERS), "")


def resolve(source: Path, name: str) -> Path | None:
    roots = ["tools/annotate", "tools"] if source.parts[:2] == ("tools", "annotate") else ["libredux", "tools"]
    places = (Path(root, name) for root in [str(source.parent), *roots, "include", "."])
    return next((path.resolve().relative_to(Path.cwd()) for path in places if path.is_file()), None)


def faults(source: Path) -> list[str]:
    own = folder_of(source)
    if not own:
        return [f"{source}: its folder is not listed in .ci/layers.py"]
    names = re.findall(r'#\s*(?:include|define \w+_TMPL) "(.+)"', source.read_text(encoding="utf-8"))
    headers = [header for name in names if (header := resolve(source, name)) and header not in SHARED]
    return [f"{source}: {own} may not include {header}" for header in headers
            if folder_of(header) not in (own, "") and (own, folder_of(header)) not in ALLOWED]


def main() -> None:
    sources = [path for top in ("include", "libredux", "tools") for path in Path(top).rglob("*.[ch]")]
    found = [fault for source in sorted(sources) for fault in faults(source)]
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
