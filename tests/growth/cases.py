"""One case for each place and each way to enlarge it, however many seeds have that place."""

import collections
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .enlargements import Enlargement, enlargements_of
from .indices import INDEX_ENLARGEMENTS, IndexEnlargement, Setup, first_load, more_documents
from .places import names_of, places_of
from .request import Path, Request
from .routes import all_routes, route_of
from .seeds import Seed, is_usable

# A search takes so many documents at once, so that is what each item of a list costs between two checkpoints.
WINDOW = 4096
# An index that takes more requests to make is not enlarged.
LONGEST_SETUP = 6


@dataclass(frozen=True)
class Case:
    name: str
    seed: Seed
    enlargement: Enlargement | IndexEnlargement
    path: Path = ()

    @property
    def enlarges_index(self) -> bool:
        return isinstance(self.enlargement, IndexEnlargement)

    @property
    def multiplies(self) -> bool:
        return not self.enlarges_index and self.enlargement.multiplies

    def setup(self, size: int) -> Setup:
        return self.enlargement.setup(self.seed.setup, size) if self.enlarges_index else self.seed.setup

    def request(self, size: int) -> Request:
        return (
            self.seed.request
            if self.enlarges_index
            else self.seed.request.with_text(self.path, self.enlargement.text(size))
        )


def endpoint_of(seed: Seed) -> str:
    return str(route_of(seed.request.method, seed.request.path)[0])


def best_first(seeds: list[Seed]) -> list[Seed]:
    """Reads before writes; then those on an index that many share, which is built once; then the small."""
    sharing = collections.Counter(seed.setup for seed in seeds)

    def cost(seed: Seed) -> tuple[float, ...]:
        setup = sum(1000 + len(request) for request in seed.setup)
        if seed.request.only_reads:
            return 0, len(seed.setup) > LONGEST_SETUP, -sharing[seed.setup], len(seed.request)
        return 1, setup + len(seed.request)

    return sorted(seeds, key=cost)


def of_distinct_shapes(seeds: list[Seed]) -> list[Seed]:
    """Most differ from an earlier one only in their values."""
    firsts: dict[tuple, Seed] = {}
    for seed in seeds:
        members = re.findall(r'"type":"\w+"|"[\w.]+":(?:"|[\[{]*)', seed.request.body)
        firsts.setdefault((endpoint_of(seed), *seed.request.tree["params"], *dict.fromkeys(members)), seed)
    return list(firsts.values())


@functools.cache
def can_grow(setup: Setup) -> bool:
    return len(setup) <= LONGEST_SETUP and all(map(is_usable, setup)) and first_load(setup) is not None


@functools.cache
def with_full_window(setup: Setup) -> Setup:
    return more_documents(setup, WINDOW) if can_grow(setup) else setup


def on_full_window(seed: Seed) -> Seed:
    return replace(seed, setup=with_full_window(seed.setup)) if seed.request.only_reads else seed


def cases_of(seed: Seed, taken: set[str]) -> Iterator[Case]:
    """Those whose names are not taken yet; it takes them. The index grows under a request that has a new option."""

    def is_new(name: str) -> bool:
        return name not in taken and not taken.add(name)

    options = [endpoint_of(seed)]
    for place in places_of(seed):
        if place.owner != "document" and len(place.way) <= 2 and place.path[0] == "body":
            options.append(str(place))
        first_member = next(iter(place.value), None) if isinstance(place.value, dict) else None
        if place.value not in ("", []) and is_new(f"{place} {type(place.value)} {first_member}"):
            for enlargement in enlargements_of(place):
                if is_new(name := f"{place} {enlargement.kind}"):
                    yield Case(name, on_full_window(seed), enlargement, place.path)
    if can_grow(seed.setup):
        options = options if seed.request.only_reads else options[:1]
        if fresh := [option for option in options if is_new(f"index under {option}")]:
            yield from (Case(f"{fresh[-1]} index:{way.kind}", seed, way) for way in INDEX_ENLARGEMENTS)


def all_cases(seeds: list[Seed]) -> list[Case]:
    taken: set[str] = set()
    return [case for seed in of_distinct_shapes(best_first(seeds)) for case in cases_of(seed, taken)]


def without_seed(seeds: list[Seed]) -> list[str]:
    """The endpoints and the registered clauses that no seed has."""
    wanted = {str(route) for route in all_routes()}
    wanted |= {
        f"{kind}:{name}" for kind in ("query", "aggregation", "function", "suggester") for name in names_of(kind)
    }
    return sorted(
        wanted
        - {*map(endpoint_of, seeds)}
        - {place.owner for seed in of_distinct_shapes(seeds) for place in places_of(seed)}
    )
