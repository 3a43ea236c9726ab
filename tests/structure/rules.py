"""The rules of the code's layout. Each takes the sources, as text by path, and yields what breaks it."""

import graphlib
import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

Sources = dict[str, str]
Graph = dict[str, set[str]]

# Whose subfolders, too, include each other in one direction only.
ORDERED_FOLDERS = ("actors/", "http/", "cli/")
# What would let a handler change the state, or call another node, itself.
BEYOND_HANDLERS = ("actors/cluster/cluster.hpp", "actors/cluster/stores/", "actors/net/peers.hpp", "actors/node/node.hpp")
# A pattern, the end of the only paths where it may stand, and what to do instead.
HABITS = [
    (r"std::(mutex|lock_guard|unique_lock|scoped_lock|condition_variable)", "base/mutex.hpp", "use base/mutex.hpp"),
    (r'type [!=]= "\w+_exception"', None, "tell errors apart with Error::is"),
    (r"absl::\w+_hash_(map|set)", "base/hash_tables.hpp", "use base/hash_tables.hpp"),
    (r"constexpr Procedure<", "/procedures.hpp", "list a procedure in its folder's procedures.hpp"),
]


def read_layers(root: Path) -> list[str]:
    """From the lowest up."""
    return [*re.findall(r"^troupe_layer\(([\w/]+)", (root / "CMakeLists.txt").read_text(), re.MULTILINE), "cli"]


def read_sources(root: Path, layers: list[str]) -> Sources:
    paths = (path for top in {layer.split("/")[0] for layer in layers} for path in (root / top).rglob("*.[ch]pp"))
    return {path.relative_to(root).as_posix(): path.read_text() for path in sorted(paths)}


def includes(sources: Sources) -> Graph:
    """However they are spelt."""

    def resolve(path: str, quote: str, name: str) -> str:
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
        return beside if quote == '"' and beside in sources else posixpath.normpath(name)

    pattern = re.compile(r'^\s*#\s*include\s*(["<])([^">]+)', re.MULTILINE)
    return {path: {resolve(path, *found) for found in pattern.findall(text)} for path, text in sources.items()}


def reached_from(path: str, graph: Graph) -> set[str]:
    reached: set[str] = set()
    pending = [path]
    while pending:
        new = graph.get(pending.pop(), set()) - reached
        reached |= new
        pending += new
    return reached


def upward_includes(sources: Sources, layers: list[str]) -> Iterator[str]:
    def height(path: str) -> int | None:
        return next((number for number, layer in enumerate(layers) if path.startswith(layer + "/")), None)

    for path, included in includes(sources).items():
        if (own := height(path)) is None:
            yield f"{path} is in no layer of CMakeLists.txt"
            continue
        for other in sorted(included):
            if (height(other) or 0) > own or other.startswith(("tests/", "bench/")):
                yield f"{path} includes {other}, which is above it"


def cycle_in(graph: Graph) -> Iterator[str]:
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        yield "a cycle of includes: " + " -> ".join(reversed(error.args[1]))


def cycles(sources: Sources) -> Iterator[str]:
    files = includes(sources)
    folders: Graph = {}
    for path, included in files.items():
        if path.startswith(ORDERED_FOLDERS):
            own = posixpath.dirname(path)
            folders.setdefault(own, set()).update({posixpath.dirname(other) for other in included} - {own})
    yield from cycle_in(files)
    yield from cycle_in(folders)


def forbidden_reach(sources: Sources) -> Iterator[str]:
    """Also through other headers."""
    graph = includes(sources)
    for path in sources:
        forbidden = () if path.startswith("actors/") else ("caf/",)
        if path.startswith("http/api/"):
            forbidden += BEYOND_HANDLERS
        if found := sorted(other for other in reached_from(path, graph) if other.startswith(forbidden)):
            yield f"{path} must not reach {found[0]}"


def bad_habits(sources: Sources) -> Iterator[str]:
    for path, text in sources.items():
        for pattern, home, advice in HABITS:
            if (found := re.search(pattern, text)) and not (home and path.endswith(home)):
                yield f"{path} has `{found[0]}`: {advice}"


def namesakes(sources: Sources) -> Iterator[str]:
    """Two classes of one name compile apart, and the linker then gives both the destructor of one."""
    homes: dict[str, str] = {}
    pattern = re.compile(r"^(?:namespace ([\w:]*) ?\{$|\}  // namespace|(?:class|struct) (\w+)(?: final)?(?: :[^;]*?)? \{)", re.MULTILINE)
    for path, text in sources.items():
        scopes: list[str] = []
        for found in pattern.finditer(text):
            if found[1] is not None:
                scopes.append(found[1])
            elif found[2] is None:
                scopes.pop()
            elif "" not in scopes and homes.setdefault(name := "::".join([*scopes, found[2]]), path) != path:
                yield f"{path} and {homes[name]} both define {name}"


def problems(sources: Sources, layers: list[str]) -> Iterable[str]:
    rules = (cycles, forbidden_reach, bad_habits, namesakes)
    return [*upward_includes(sources, layers), *(problem for rule in rules for problem in rule(sources))]
