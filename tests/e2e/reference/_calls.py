"""Calls Painless's methods with varied arguments, many to a script, since compiling one costs OpenSearch much.

    pools = POOLS | {"Period": ["Period.ZERO", "Period.of(1, 2, 3)"]}
    yield from batched(calls("Period", "int getDays(); Period plusDays(long); static Period ofDays(int)", pools))
    yield from batched(["1 / 0", "int x = 1; x += 1.5; return x"])

A snippet is an expression, or statements that end in `return`. Its answer is its value as text, after its type if that
is a primitive or a string ("Long 3"), or the name of its exception ("!ArithmeticException").

usage: python3 -B -m reference._calls REFERENCE_URL TROUPE_URL MODULE
    asks both servers about the `snippets()` of a module, and names each snippet that differs or does not compile
"""

import importlib
import itertools
import math
import random
import re
import sys
from urllib.parse import urlsplit

from harness import Client
from scenario import REFUSED, Step

# Expressions, by the type of parameter that they are given for.
POOLS = {
    "boolean": ["true", "false"],
    "byte": ["(byte) 0", "(byte) 7", "(byte) -1", "(byte) 127", "(byte) -128"],
    "short": ["(short) 0", "(short) 300", "(short) -1", "(short) 32767", "(short) -32768"],
    "char": ["(char) 'a'", "(char) 'Z'", "(char) '7'", "(char) ' '", "(char) 'é'", "(char) '한'"],
    "int": ["0", "1", "2", "3", "-1", "7", "100", "Integer.MAX_VALUE", "Integer.MIN_VALUE"],
    "long": ["0L", "1L", "2", "-1L", "45L", "-1000L", "5000000000L", "Long.MAX_VALUE", "Long.MIN_VALUE"],
    "float": ["0f", "-0f", "1.5f", "-2.5f", "0.1f", "1e10f", "3", "Float.NaN", "Float.POSITIVE_INFINITY"],
    "double": ["0.0", "-0.0", "0.5", "-2.5", "0.1", "1e21", "1e-5", "3", "Double.NaN", "Double.NEGATIVE_INFINITY"],
    "String": ["''", "'a'", "'abc'", "'Hello, World'", "' a b '", "'12'", "'한글'", "'a😀b'"],
    "def": ["1", "2", "1L", "2.5", "'a'", "'b'", "true", "null", "[1, 2]", "['a': 1]"],
}
POOLS |= {"Object": POOLS["def"], "CharSequence": [*POOLS["String"], "new StringBuilder('ab')"]}
# What is now and then given, as a `def`, in place of an argument.
MISFITS = ["null", "null", "'x'", "1", "2.5", "[1]"]

SEPARATOR = "\x1e"
PRELUDE = (
    "String t(def x) { "
    + "".join(
        f"if (x instanceof {name}) return '{name} ' + x; "
        for name in ("String", "Integer", "Long", "Double", "Boolean", "Float", "Character", "Byte", "Short")
    )
    + "return '' + x } def d(def x) { return x } "
    "List items(def a) { if (a == null) return null; List l = []; for (def x : a) l.add(x); return l } "
)


def calls(owner, signatures, pools, *, receivers=None, each=6, seed=0, misfits=0.1, shown=None, mutable=False):
    """Yields up to `each` snippets for each signature of the class `owner`.

    `signatures` are separated by `;` or lines, and spelled as in Painless's allow-lists: "void add(int,def)",
    "static int max(int,int)", "static int MAX_VALUE", or "(String)" for a constructor. `receivers` default to
    `pools[owner]`, and are declared as `owner` or as `def` by turns. `misfits` is the share of calls with an argument
    that is null or of another type. `shown` maps a type of result that has no text to an expression that has, such as
    {"Stream": "{}.count()"}. With `mutable`, the answer also shows the receiver after the call.
    """
    for signature in filter(None, map(str.strip, re.split("[;\n]", signatures))):
        static, result, name, parameters = re.fullmatch(r"(static )?(?:(\S+) (\w+))?(?:\((.*)\))?", signature).groups()
        rng = random.Random(f"{seed} {owner} {signature}")
        if parameters is None:
            yield f"{owner}.{name}"
            continue
        on_instance = name and not static
        choices = [pools[kind.strip()] for kind in parameters.split(",") if kind]
        if on_instance:
            choices.append(receivers or pools[owner])
        for turn, arguments in enumerate(combinations(choices, each, rng)):
            receiver = arguments.pop() if on_instance else None
            if arguments and rng.random() < misfits:
                arguments[rng.randrange(len(arguments))] = f"d({rng.choice(MISFITS)})"
            callee = f"r.{name}" if on_instance else f"{owner}.{name}" if name else f"new {owner}"
            call = f"{callee}({', '.join(arguments)})"
            before = f"{'def' if turn % 2 else owner} r = {receiver}; " if on_instance else ""
            form = (shown or {}).get(result or owner, "items({})" if result and result.endswith("[]") else "{}")
            if result == "void":
                yield f"{before}{call}; return {'r' if on_instance else 'null'}"
            elif mutable and on_instance:
                yield f"{before}return t({form.replace('{}', call)}) + ' ' + r"
            else:
                yield f"{before}return {form.replace('{}', call)}"


def combinations(choices, most, rng):
    """Lists with one item of each choice: all there are, or `most` that use each choice's items evenly."""
    if math.prod(map(len, choices)) <= most:
        return [list(items) for items in itertools.product(*choices)]
    columns = [[item for _ in range(0, most, len(pool)) for item in rng.sample(pool, len(pool))] for pool in choices]
    return [list(items) for items in dict.fromkeys(list(zip(*columns))[:most])]


def outcome(text):
    if not text.startswith("!"):
        return text
    name = re.split("[.$]", text[1:].partition(":")[0])[-1]
    # Which of the two the JVM throws depends on how it linked the call.
    return "!ClassCastException" if name == "WrongMethodTypeException" else f"!{name}"


def step(snippets, functions="", params=None):
    """The step that runs all `snippets`. They may call `functions`, and `d(x)`, which makes a `def` of x."""
    source = PRELUDE + functions
    for n, snippet in enumerate(snippets):
        source += f" def f{n}(Map params) {{ {snippet if 'return ' in snippet else 'return ' + snippet} }}"
    source += " String s = '';"
    for n in range(len(snippets)):
        source += f" try {{ s += t(f{n}(params)) }} catch (Exception e) {{ s += '!' + e }} s += '{SEPARATOR}';"
    body = {"script": {"source": source + " return s", "params": params or {}}}
    return Step("POST", "/_scripts/painless/_execute", body,
                lambda reply: [outcome(text) for text in reply["result"].split(SEPARATOR)[:-1]], labels=snippets)


def batches(snippets, size):
    snippets = iter(snippets)
    while batch := list(itertools.islice(snippets, size)):
        yield batch


def batched(snippets, functions="", params=None, size=80):
    """Steps for snippets that all compile. One that must not is a step of its own: `step([snippet])`."""
    return (step(batch, functions, params) for batch in batches(snippets, size))


def answers(client, snippets, functions, params):
    """The outcome of each snippet. A batch that is refused is halved until the causes are found."""
    _, answer, reply = step(snippets, functions, params).ask(client)
    if answer != REFUSED:
        return answer
    if len(snippets) == 1:
        return [f"refused: {reply['error'].get('caused_by', reply['error']).get('reason')}"]
    half = len(snippets) // 2
    return answers(client, snippets[:half], functions, params) + answers(client, snippets[half:], functions, params)


def compare(reference, troupe, snippets, functions="", params=None):
    count = differing = 0
    for batch in batches(snippets, 80):
        both = [answers(client, batch, functions, params) for client in (reference, troupe)]
        for snippet, expected, got in zip(batch, *both, strict=True):
            count += 1
            if expected != got or expected.startswith("refused: "):
                differing += 1
                print(f"{snippet}\n  expected {expected[:200]}\n  got      {got[:200]}")
    print(f"{differing} of {count} differ or do not compile")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    module = importlib.import_module(sys.argv[3])
    compare(*(Client(urlsplit(url).port) for url in sys.argv[1:3]), module.snippets(),
            getattr(module, "FUNCTIONS", ""), getattr(module, "PARAMS", None))
