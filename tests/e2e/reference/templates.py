"""Stacks of templates of each kind, with a request on top."""

import random

from scenario import Step

FIELDS = [
    {"type": "keyword"},
    {"type": "keyword", "ignore_above": 8},
    {"type": "keyword", "doc_values": False, "null_value": "none"},
    {"type": "text"},
    {"type": "text", "analyzer": "english"},
    {"type": "text", "norms": False, "fields": {"raw": {"type": "keyword"}}},
    {"type": "text", "fields": {"plain": {"type": "text", "analyzer": "simple"}}},
    {"type": "long", "coerce": False},
    {"type": "date", "format": "yyyy"},
    {"type": "ip", "meta": {"unit": "address"}},
]
ROOT_OPTIONS = {
    "_meta": [{"owner": "a", "tags": {"x": 1}}, {"tags": {"y": 2}, "list": [1]}, {"owner": "b", "list": [2]}],
    "_source": [{"excludes": ["a"]}, {"includes": ["b*"]}, {"excludes": ["c"], "enabled": True}],
    "_routing": [{"required": True}, {"required": False}],
    "dynamic": ["strict", False, True],
    "date_detection": [False, True],
    "dynamic_date_formats": [["yyyy"], ["yyyy-MM", "yyyy/MM"]],
}
SETTINGS = {"refresh_interval": ["5s", "-1"], "max_result_window": [50, 70], "query.default_field": [["a"], ["b", "c"]]}
ALIASES = [{}, {"routing": "1"}, {"filter": {"term": {"k": "v"}}}, {"search_routing": "2,3"}]


def some(rng, names, chance):
    return [name for name in names if rng.random() < chance]


def properties(rng, depth=0):
    fields = {name: rng.choice(FIELDS) for name in some(rng, "ab", 0.5)}
    for name in some(rng, "on", 0.4 if depth < 2 else 0):
        options = {"type": "nested"} if name == "n" else rng.choice([{}, {"dynamic": False}, {"type": "object"}])
        fields[name] = options | {"properties": properties(rng, depth + 1)}
    return fields | {name: rng.choice(FIELDS) for name in some(rng, ["o.d", "p.q.d"], 0.2 if depth == 0 else 0)}


def definition(rng, index, rules):
    mappings = {name: rng.choice(ROOT_OPTIONS[name]) for name in some(rng, ROOT_OPTIONS, 0.25)}
    mappings["properties"] = properties(rng)
    if rules:
        mappings["dynamic_templates"] = [
            {name: {rng.choice(["match", "path_match"]): f"{name}*", "mapping": rng.choice(FIELDS)}}
            for name in rng.sample("xyz", rng.randint(1, 3))
        ]
    names = [f"{index}-all", f"{index}-own"] + (["{index}-own", "{index}-to-{index}"] if rules is not None else [])
    return {
        "mappings": mappings,
        "settings": {name: rng.choice(SETTINGS[name]) for name in some(rng, SETTINGS, 0.3)},
        "aliases": {name: rng.choice(ALIASES) for name in rng.sample(names, rng.randint(0, 1))},
    }


def described(index):
    settings = index["settings"].get("index", {})
    chosen = {name: settings.get(name) for name in ("refresh_interval", "max_result_window", "query", "hidden")}
    return {"mappings": index.get("mappings"), "aliases": index["aliases"], "settings": chosen}


def create(index, body):
    yield Step("PUT", f"/{index}", body)
    yield Step("GET", f"/{index}", view=lambda reply: described(reply[index]))
    yield Step("DELETE", f"/{index}")


def legacy_stack(rng, index):
    orders = rng.sample(range(-2, 6), rng.randint(1, 3))
    # OpenSearch keeps the dynamic templates of only one.
    with_rules = rng.choice(orders)
    for order in orders:
        body = {"index_patterns": [f"{index}*"], "order": order} | definition(rng, index, order == with_rules)
        yield Step("PUT", f"/_template/{index}-{order}", body)
    yield from create(index, rng.choice([{}, definition(rng, index, None)]))
    yield Step("DELETE", f"/_template/{index}-*")


def composable_stack(rng, index):
    parts = [f"{index}-{n}" for n in range(rng.randint(1, 3))]
    own, *layers = (definition(rng, index, rng.random() < 0.5) for _ in range(len(parts) + 1))
    for part, layer in zip(parts, layers):
        yield Step("PUT", f"/_component_template/{part}", {"template": layer})
    rng.shuffle(parts)
    body = {"index_patterns": [f"{index}*"], "composed_of": parts, "template": own}
    yield Step("PUT", f"/_index_template/{index}", body)
    # OpenSearch fails to simulate an alias that is given twice.
    aliases = [name.format(index=index) for layer in (own, *layers) for name in layer["aliases"]]
    if len(aliases) == len(set(aliases)):
        yield Step("POST", f"/_index_template/_simulate_index/{index}", view=lambda reply: described(reply["template"]))
    yield from create(index, rng.choice([{}, definition(rng, index, None)]))
    yield Step("DELETE", f"/_index_template/{index}")
    yield Step("DELETE", f"/_component_template/{index}-*")


def dynamic_templates_of_several():
    def rule(name, kind):
        return {name: {"match": f"{name}*", "mapping": {"type": kind}}}

    layers = [[rule("x", "long"), rule("y", "long")], [rule("z", "ip"), rule("y", "ip")]]
    for order, rules in enumerate(layers):
        body = {"index_patterns": ["templates-rules"], "order": order, "mappings": {"dynamic_templates": rules}}
        yield Step("PUT", f"/_template/templates-rules-{order}", body)
    yield Step("PUT", "/templates-rules")
    # OpenSearch loses those of the lower template.
    kept = {"templates-rules": {"mappings": {"dynamic_templates": [*layers[1], rule("x", "long")]}}}
    yield Step("GET", "/templates-rules/_mapping", expected=kept)


def steps(seed=1, stacks=25):
    rng = random.Random(seed)
    for n in range(stacks):
        yield from legacy_stack(rng, f"templates-legacy{n}")
        yield from composable_stack(rng, f"templates-composed{n}")
    yield from dynamic_templates_of_several()
