"""The ways to enlarge the index that a request reads, by changing the requests that make it."""

import itertools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from .enlargements import NUMBER, copies
from .request import Json, Request, around, dumps
from .routes import parts_of

Setup = tuple[Request, ...]


@dataclass(frozen=True)
class IndexEnlargement:
    kind: str
    setup: Callable[[Setup, int], Setup]
    sizes: tuple[int, ...]


def creates(request: Request) -> bool:
    return request.method == "PUT" and len(parts_of(request.path)) == 1 and not request.path.startswith("/_")


def first_load(setup: Setup) -> tuple[str, list[Json]] | None:
    """The first index that gets a bulk of documents, and those."""
    for request in setup:
        if request.path.endswith("/_bulk") and len(parts_of(request.path)) == 2:
            lines = request.tree["body"]
            if documents := [line for action, line in itertools.pairwise(lines) if list(action) == ["index"] and line]:
                return parts_of(request.path)[0], documents
    return None


def with_bulk(setup: Setup, lines: str) -> Setup:
    return (*setup, Request("POST", f"/{first_load(setup)[0]}/_bulk?refresh&filter_path=errors", lines))


def with_settings(setup: Setup, settings: Json) -> Setup:
    def changed(request: Request) -> Request:
        body = request.tree["body"] or {}
        return replace(request, body=dumps(body | {"settings": body.get("settings", {}) | settings}))

    index = first_load(setup)[0]
    return tuple(changed(request) if creates(request) and request.path == f"/{index}" else request for request in setup)


def varied(value: Json) -> str:
    """The value's JSON, with `NUMBER` wherever a field of any type is likely to take it."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{dumps(key)}:{varied(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(varied, value)) + "]"
    if isinstance(value, str) and value[:1].isalpha():
        return dumps(value + NUMBER)
    if isinstance(value, float) and abs(value) < 1e9:
        return f"{int(value)}.{NUMBER}"
    return NUMBER if type(value) is int else dumps(value)


def more_documents(setup: Setup, count: int) -> Setup:
    """Half of them add matches, and half add values."""
    documents = first_load(setup)[1][:5]
    template = "".join(f'{{"index":{{}}}}\n{text(document)}\n' for document in documents for text in (dumps, varied))
    return with_bulk(setup, copies(template, count // (2 * len(documents)), ""))


def with_documents(setup: Setup, documents: Iterable[str]) -> Setup:
    """Under the ids 0, 1, 2 and so on, which requests are likely to ask for."""
    return with_bulk(setup, "".join(f'{{"index":{{"_id":"{n}"}}}}\n{text}\n' for n, text in enumerate(documents)))


def full_document(setup: Setup) -> Json:
    return {key: value for document in reversed(first_load(setup)[1]) for key, value in document.items()}


def is_of_type(setup: Setup, field: str, *types: str) -> bool:
    return any(
        f'"{field}":{{"type":"{name}"' in request.body for request in setup if creates(request) for name in types
    )


def more_values(setup: Setup, count: int) -> Setup:
    """A document for each field: many values of two fields in one would be a product."""

    def enlarged(field: str, value: Json) -> str:
        one = value[0] if isinstance(value, list) and value and not is_of_type(setup, field, "geo_point") else value
        values = copies(f"{dumps(one)},{varied(one)}", min(count, 1000 if isinstance(one, dict) else count) // 2)
        return f"[{values}]".join(around(document, (field,)))

    document = full_document(setup)
    return with_documents(setup, (enlarged(field, value) for field, value in document.items() if field[:1] != "_"))


def longer_texts(setup: Setup, count: int) -> Setup:
    def enlarged(field: str, value: Json) -> str:
        if not is_of_type(setup, field, "text"):
            return dumps(value)
        words = [word for document in first_load(setup)[1] for word in str(document.get(field, "")).split()][:30]
        return f'"{copies(dumps(" ".join([*words, f"w{NUMBER}."]))[1:-1], count // (len(words) + 1), " ")}"'

    members = (f"{dumps(field)}:{enlarged(field, value)}" for field, value in full_document(setup).items())
    return with_documents(setup, ["{" + ",".join(members) + "}"])


def more_fields(setup: Setup, count: int) -> Setup:
    setup = with_settings(setup, {"mapping.total_fields.limit": count + 1000})
    properties = copies(f'"g{NUMBER}":{{"type":"keyword"}}', count)
    mapping = Request("PUT", f"/{first_load(setup)[0]}/_mapping", f'{{"properties":{{{properties}}}}}')
    values = copies(f'"g{NUMBER}":"a"', count)
    return with_documents(
        (*setup, mapping), (f"{dumps(document)[:-1]},{values}}}" for document in first_load(setup)[1][:5])
    )


def more_shards(setup: Setup, count: int) -> Setup:
    return more_documents(with_settings(setup, {"number_of_shards": count}), 4 * count)


INDEX_ENLARGEMENTS = (
    IndexEnlargement("documents", more_documents, (1000, 10_000, 100_000)),
    IndexEnlargement("values", more_values, (100, 1000, 10_000, 100_000)),
    IndexEnlargement("texts", longer_texts, (1000, 10_000, 100_000, 1_000_000)),
    IndexEnlargement("fields", more_fields, (100, 1000, 10_000)),
    IndexEnlargement("shards", more_shards, (20, 200)),
)
