"""The ways to enlarge one value of a request."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from .places import Place, clause_at, members_of, vocabulary
from .request import Json, Path, around, dumps

TENS = tuple(10**power for power in range(1, 10))
# The limits on depth lie between 20 and 256, and what doubles at each level shows long before.
DEPTHS = (5, 10, 20, 45, 90)
# Stands where a copy's number goes.
NUMBER = "\ue001"
# A copy with another value for one of these would be refused.
FIXED = {"field", "source_field", "path", "format", "index", "_index", "node", "analyzer", "script", "source"}
# The places whose strings have a grammar.
EXPRESSIONS = re.compile(r"\b(script|source|pattern|regex|include|exclude|query_string query|q|regexp \*(\.value)?)$")


@dataclass(frozen=True)
class Enlargement:
    kind: str
    # The JSON that takes the value's place, at a size.
    text: Callable[[int], str]
    sizes: tuple[int, ...] = TENS
    # Whether the answer may grow by a factor with each step in size, so that no time or memory is too much for it.
    multiplies: bool = False


def is_fixed(key: str, value: Json) -> bool:
    return key in FIXED or (isinstance(value, str) and value in vocabulary())


def numbered(value: Json, fractions: bool = False) -> str:
    """The value's JSON, with `NUMBER` in its strings and numbers: in their whole part, or in their fraction."""
    if isinstance(value, dict):
        members = (
            f"{dumps(key)}:{dumps(item) if is_fixed(key, item) else numbered(item, fractions)}"
            for key, item in value.items()
        )
        return "{" + ",".join(members) + "}"
    if isinstance(value, list):
        return "[" + ",".join(numbered(item, fractions) for item in value) + "]"
    if isinstance(value, str):
        return dumps(value + NUMBER)
    if type(value) in (int, float) and abs(value) < 1e9:
        return f"{int(value) - (value > 0)}.{NUMBER}" if fractions else f"{int(value) or 1}{NUMBER}"
    return dumps(value)


def copies(template: str, count: int, between: str = ",") -> str:
    if NUMBER not in template:
        return between.join([template] * count)
    pieces = template.split(NUMBER)
    return between.join([str(n).join(pieces) for n in range(count)])


def of_lines(lines: list[Json]) -> Iterator[Enlargement]:
    first = lines[:1] if "delete" in lines[0] else lines[:2]
    same = "".join(dumps(line) + "\n" for line in first)
    yield Enlargement("repeated", lambda n: copies(same, n, ""))
    other = "".join(numbered(line) + "\n" for line in first)
    yield Enlargement("distinct", lambda n: copies(other, n, ""))


def of_list(items: list[Json]) -> Iterator[Enlargement]:
    """The copies come before the last item, which may close a ring."""

    def grown(template: str) -> Callable[[int], str]:
        return lambda n: f"[{','.join([*map(dumps, items[:-1]), copies(template, n), dumps(items[-1])])}]"

    yield Enlargement("repeated", grown(dumps(items[0])))
    if NUMBER in (whole := numbered(items[0])):
        yield Enlargement("distinct", grown(whole))
    if (close := numbered(items[0], fractions=True)) != whole:
        yield Enlargement("close", grown(close))
    if isinstance(items[0], dict) and len(items[0]) == 1 and (name := next(iter(items[0]))) not in vocabulary():
        yield Enlargement("renamed", grown(dumps({name + NUMBER: items[0][name]})))


def of_object(members: dict[str, Json]) -> Iterator[Enlargement]:
    name, value = next(iter(members.items()))
    template = f"{dumps(name + NUMBER)}:{dumps(value)}"
    yield Enlargement("members", lambda n: f"{dumps(members)[:-1]},{copies(template, n)}}}")
    yield Enlargement("name", lambda n: f"{dumps(members)[:-1]},{dumps(name + 'a' * n)}:{dumps(value)}}}")


def of_string(text: str, in_url: bool) -> Iterator[Enlargement]:
    inner, between = dumps(text)[1:-1], "," if in_url else " "
    yield Enlargement("long", lambda n: f'"{inner * n}"')
    yield Enlargement("repeated", lambda n: f'"{copies(inner, n, between)}"')
    yield Enlargement("distinct", lambda n: f'"{inner}{between}{copies(inner + NUMBER + "*" * in_url, n, between)}"')
    if digits := re.search(r"[1-9]\d*", text):
        yield Enlargement("larger", lambda n: dumps(f"{text[: digits.start()]}{n}{text[digits.end() :]}"))


def of_expression(text: str) -> Iterator[Enlargement]:
    inner = dumps(text)[1:-1]
    yield Enlargement("bracketed", lambda n: f'"{"(" * n}{inner}{")" * n}"')
    for sign in "|+;":
        yield Enlargement(f"joined{sign}", lambda n, sign=sign: f'"{copies(inner, n, sign)}"')


def of_number() -> Iterator[Enlargement]:
    yield Enlargement("larger", str)
    yield Enlargement("finer", lambda n: repr(1 / n))


def nested(value: Json, way: Path, core: Json) -> Enlargement:
    before, after = around(value, way)
    return Enlargement(f"nested:{next(iter(value))}", lambda n: before * n + dumps(core) + after * n, DEPTHS)


def descendants(value: Json, path: Path = ()) -> Iterator[tuple[Path, Json]]:
    for step, inner in members_of(value):
        yield (*path, step), inner
        yield from descendants(inner, (*path, step))


def is_query(path: Path, value: Json) -> bool:
    return (
        isinstance(value, dict)
        and len(value) == 1
        and all((clause_at((*path, name), body) or "").startswith("query:") for name, body in value.items())
    )


def of_nesting(place: Place) -> Iterator[Enlargement]:
    """Puts an object within itself, in the place of the first of its own kind. An aggregation always has room."""
    path, value = place.path, place.value
    if len(path) > 2 and path[-2] in ("aggs", "aggregations"):
        yield replace(nested(value | {"aggs": {"inner": value}}, ("aggs", "inner"), value), multiplies=True)
        return
    query = is_query(path, value)
    for way, inner in descendants(value):
        if is_query((*path, *way), inner) if query else way[-1] == path[-1] and isinstance(inner, dict):
            yield nested(value, way, inner)
            return


def enlargements_of(place: Place) -> Iterator[Enlargement]:
    value = place.value
    if place.way == ("lines",):
        yield from of_lines(value)
    elif value and isinstance(value, list):
        yield from of_list(value)
    elif value and isinstance(value, dict):
        yield from of_object(value)
        yield from of_nesting(place)
    elif value and isinstance(value, str):
        yield from of_string(value, in_url=place.path[0] != "body")
        if EXPRESSIONS.search(str(place)):
            yield from of_expression(value)
    elif type(value) in (int, float):
        yield from of_number()
