"""What the scenarios of aggregations and sorts share."""

from scenario import RECORDED, Step


def aggregated(index, aggregation, expected=RECORDED, part=lambda result: result, **body):
    """A search for one aggregation, a `part` of whose result is compared."""
    body = {"size": 0, "aggs": {"a": aggregation}} | body
    return Step("POST", f"/{index}/_search?allow_partial_search_results=false", body,
                lambda reply: part(reply["aggregations"]["a"]), expected)


def sorted_by(index, *keys, expected=RECORDED, **body):
    """A sorted search, whose hits' ids and sort values are compared."""
    body = {"size": 50, "sort": list(keys), "_source": False} | body
    return Step("POST", f"/{index}/_search?allow_partial_search_results=false", body,
                lambda reply: [[hit["_id"], *hit["sort"]] for hit in reply["hits"]["hits"]], expected)


def below(parent, **children):
    return parent | {"aggs": children}
