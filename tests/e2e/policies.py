"""What the tests of index policies share."""

ISM = "/_plugins/_ism"
QUICK_FAILURE = {"retry": {"count": 0}}


def state(name, *actions, then=None, **conditions):
    transition = {"state_name": then} | ({"conditions": conditions} if conditions else {})
    return {"name": name, "actions": list(actions), "transitions": [transition] if then else []}


def policy(*states, pattern=None, priority=0):
    claims = {"ism_template": {"index_patterns": [pattern], "priority": priority}} if pattern else {}
    return {"policy": {"default_state": states[0]["name"], "states": list(states)} | claims}


def backing_indices(client, stream):
    return [index["index_name"] for index in client.ok("GET", f"/_data_stream/{stream}")["data_streams"][0]["indices"]]
