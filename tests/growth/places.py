"""Names the places in a request, so that the same place has the same name in every request."""

import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from harness import ROOT
from test_registries import QUERY_HOLDERS, REGISTRIES, STEPS, registered

from .request import Json, Path, Request
from .routes import route_of
from .seeds import Seed

# The members of these have names of the user's choice.
NAMING = {
    "aggs",
    "aggregations",
    "suggest",
    "properties",
    "fields",
    "script_fields",
    "aliases",
    "params",
    "_meta",
    "meta",
    "after",
    "contexts",
    "sources",
    "similarity",
    "normalizer",
}
# Below these, all is the user's.
OPAQUE = {"params", "_meta", "meta", "doc", "upsert", "document"}
# What several endpoints or clauses take, and one piece of code reads.
SHARED = {"script", "highlight", "sort", "_source", "mappings", "settings", "aliases", "inner_hits"}


@dataclass(frozen=True)
class Place:
    path: Path
    value: Json
    # The endpoint, or the innermost clause, such as "query:match".
    owner: str
    # The way from there, with `*` for a name that the user chose.
    way: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.owner} {'.'.join(self.way)}".strip()


@functools.cache
def names_of(kind: str) -> set[str]:
    return registered(*REGISTRIES[kind])


@functools.cache
def vocabulary() -> set[str]:
    """The words that the product's sources have in quotes, but for those as short as the tests' own names."""
    sources = (file for layer in ("index", "search", "actors", "http") for file in (ROOT / layer).rglob("*.cpp"))
    return {word for file in sources for word in re.findall(r'"([\w.]{3,})"', file.read_text())}


@functools.cache
def field_types(setup: tuple[Request, ...]) -> dict[str, str]:
    return dict(pair for request in setup for pair in re.findall(r'"([\w.]+)":\{"type":"(\w+)"', request.body))


def members_of(value: Json) -> Iterable[tuple[str | int, Json]]:
    return value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()


def clause_at(path: Path, value: Json) -> str | None:
    *_, above, holder, name = ("", "", *(step for step in path if isinstance(step, str)))
    if isinstance(path[-1], str) and isinstance(value, dict):
        for kind, fits in (
            ("aggregation", above in ("aggs", "aggregations")),
            ("suggester", above == "suggest"),
            ("processor", holder in ("processors", "processor", "on_failure")),
            ("function", holder in ("function_score", "functions")),
            (
                "query",
                (holder in QUERY_HOLDERS or holder.endswith(("_query", "_filter"))) and "intervals" not in path[:-1],
            ),
        ):
            if fits and name in names_of(kind):
                return f"{kind}:{name}"
    if isinstance(value, dict) and isinstance(value.get("type"), str):
        for kind in ("field" if holder in ("properties", "fields") else None, holder, name):
            if kind in ("field", *STEPS) and value["type"] in names_of(kind):
                return f"{kind}:{value['type']}"
    return None


def below(place: Place, fields: dict[str, str]) -> Iterator[Place]:
    """The place, and all within it."""
    yield place
    for step, value in members_of(place.value):
        path, last = (*place.path, step), place.way[-1] if place.way else ""
        if clause := clause_at(path, value):
            inner = Place(path, value, clause)
        elif step in SHARED and last not in NAMING:
            inner = Place(path, value, f"part:{step}")
        elif step in ("aggs", "aggregations"):
            inner = Place(path, value, "part:search", ("aggs",))
        elif place.owner == "document" and step in fields:
            inner = Place(path, value, "document", (fields[step],))
        elif isinstance(step, int):
            inner = Place(path, value, place.owner, (*place.way, "[]"))
        else:
            known = step in vocabulary() and step not in fields and last not in NAMING
            known = known and not OPAQUE.intersection(place.way) and (place.owner != "document" or bool(last))
            name = step if known else "*"
            inner = Place(path, value, place.owner, place.way if name == last == "*" else (*place.way, name))
        yield from below(inner, fields)


def places_of(seed: Seed) -> Iterator[Place]:
    request, fields = seed.request, field_types(seed.setup)
    route, pattern = route_of(request.method, request.path)
    for n, (name, part) in enumerate(zip(pattern, request.tree["path"])):
        if name.startswith("{"):
            yield Place(("path", n), part, str(route), (name,))
    for name, value in request.tree["params"].items():
        yield Place(("params", name), value, str(route), (f"?{name}",))
    body = request.tree["body"]
    if request.has_lines:
        yield Place(("body",), body, str(route), ("lines",))
        for n, line in enumerate(body):
            is_document = pattern[-1] == "_bulk" and not {"index", "create", "update", "delete", "doc", "script"} & {
                *line
            }
            is_search = pattern[-1] == "_msearch" and n % 2 == 1
            owner = "document" if is_document else "part:search" if is_search else str(route)
            yield from below(Place(("body", n), line, owner), fields)
    elif body is not None:
        owner = {"_doc": "document", "_create": "document", "_search": "part:search"}
        yield from below(Place(("body",), body, owner.get(pattern[min(1, len(pattern) - 1)], str(route))), fields)
