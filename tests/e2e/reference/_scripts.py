"""Prints the scripts of all scenarios, as a JSON array.

`tests/search/script/coverage_test.cpp` checks with them that every method of the script library is called.
"""

import json

import scenario


def scripts_in(value):
    if isinstance(value, list):
        for item in value:
            yield from scripts_in(item)
    elif isinstance(value, dict):
        for key, member in value.items():
            is_script = key == "script" and (isinstance(member, str) or (isinstance(member, dict) and "source" in member))
            yield from [member] if is_script else scripts_in(member)


if __name__ == "__main__":
    print(json.dumps(list(scripts_in([step.body for name in scenario.names() for step in scenario.steps_of(name)]))))
