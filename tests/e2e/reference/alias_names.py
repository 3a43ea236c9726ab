"""Which documents a list of indices, aliases, wildcards and exclusions opens."""

import random

from scenario import Step, indexed

P = "alias_names-"
ALIASES = {"a-north": ("i1", "north"), "a-south": ("i1", "south"), "a-west": ("i2", "west"), "b-north": ("i2", "north")}


def found(reply):
    return sorted(f"{hit['_index'][len(P):]}/{hit['_id']}" for hit in reply["hits"]["hits"])


def search(names, **more):
    expression = ",".join(f"-{P}{name[1:]}" if name[0] == "-" else P + name for name in names)
    return Step("GET", f"/{expression}/_search", None, found, **more)


def steps():
    for index in ("i1", "i2"):
        yield from indexed(P + index, [{"shop": shop} for shop in ("north", "south", "west")], {"shop": {"type": "keyword"}})
    for alias, (index, shop) in ALIASES.items():
        yield Step("PUT", f"/{P}{index}/_alias/{P}{alias}", {"filter": {"term": {"shop": shop}}})
    for again in ("a-north", "a-n*", "i1"):
        yield search(["a-*", "-a-s*", again])
        yield search(["a-*", "-a-n*", "a-west", "-a-w*", again, "b*"])
    yield search(["a-*", "b-*", "-a-w*", "-a-n*", "a-west"])
    rng = random.Random(1)
    for _ in range(80):
        # Each index keeps a way to it, or is excluded itself: the other cases follow below.
        names = ["a-north", "b-north", *rng.sample(["a-south", "a-west", "i1", "i2"], rng.randrange(2))]
        names += rng.sample(["a-*", "*-north", "a-s*", "b*", "none*"], rng.randint(1, 2))
        yield search(names + rng.sample(["-a-south", "-a-west", "-none", "-none*"], rng.randint(0, 2)))
    for names in (["a-*", "-a-south"], ["a-*", "-a-north"], ["*", "-a-south"], ["i*", "-a-south"], ["a-*", "-i1"],
                  ["a-*", "-a-south", "a-south"], ["a-*", "-a-s*"], ["a-north", "-a-south"], ["a-*", "-a-south", "a-s*"]):
        yield search(names)
    yield Step("GET", f"/{P}a-*,-{P}none/_search?ignore_unavailable=true", None, found)
    for excluded in ("none", "a-west"):
        yield Step("DELETE", f"/{P}i*,-{P}{excluded}")
    # With its last alias excluded, OpenSearch opens the whole index.
    yield search(["a-s*", "-a-south"], expected=[])
    yield search(["a-*", "-a-west"], expected=["i1/0", "i1/1"])
    yield search(["a-*", "-a-south", "-a-north"], expected=["i2/2"])
    # OpenSearch does not read date math in an exclusion.
    yield Step("GET", f"/{P}a-*,-%3C{P}a-south%3E/_search", None, found, expected=["i1/0", "i2/2"])
