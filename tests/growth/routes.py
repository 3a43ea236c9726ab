"""The router's routes, and which of them takes a request."""

import functools
import os
import subprocess
from dataclasses import dataclass

from harness import ROOT

LISTER = os.environ.get("TROUPE_LIST_ROUTES", str(ROOT / "build/release/tests/growth/troupe_list_routes"))


@dataclass(frozen=True)
class Route:
    methods: tuple[str, ...]
    paths: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.methods[0]} {self.paths[0]}"


@functools.cache
def all_routes() -> list[Route]:
    lines = map(str.split, subprocess.check_output([LISTER], text=True).splitlines())
    return [Route(tuple(methods.split(",")), tuple(paths)) for methods, *paths in lines]


def parts_of(path: str) -> list[str]:
    return [part for part in path.split("/") if part]


@functools.cache
def route_of(method: str, path: str) -> tuple[Route, list[str]]:
    """With the parts of its path that fits. As in the router, a literal part wins over a `{part}`."""
    parts = parts_of(path)
    fitting = [
        (route, pattern)
        for route in all_routes()
        if method in route.methods
        for pattern in map(parts_of, route.paths)
        if len(pattern) == len(parts) and all(want in (part, f"{{{want[1:-1]}}}") for want, part in zip(pattern, parts))
    ]
    return min(fitting, key=lambda fit: [part.startswith("{") for part in fit[1]])
