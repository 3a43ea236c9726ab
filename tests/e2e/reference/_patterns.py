# ruff: noqa: SIM905
"""Random patterns in Java's syntax, and texts to try them on.

They steer clear of the JDK's own faults: it reports stale groups from within repetitions, look-arounds and atomic
groups, and it matches between the halves of a surrogate pair.
"""

LITERALS = [*"aaabbbcAB1 _-é한kß", "É", "\\.", "\\n", "\\r", "\\t", "\\x41", "\\x{e9}", "\\u0062", "\\0141", "\\cJ", "\\-",
            "\\Qa.\\E", "]", "}", "\\N{LATIN SMALL LETTER A}"]
NAMED = [*(f"\\{letter}" for letter in "dDwWsShHvV"), "\\pL", "\\PL", *(f"\\p{{{name}}}" for name in """
    Lu Ll L Lo N P Mn Z LC LD IsLu Alpha Lower Upper Punct Alnum Space Graph Print XDigit ASCII IsAlphabetic IsLowercase
    IsPunctuation IsWhite_Space IsHangul IsLatin InHangulSyllables InLatin-1Supplement sc=Latn blk=BasicLatin gc=Lu
    javaLowerCase javaUpperCase javaWhitespace javaLetterOrDigit""".split())]
RANGES = ["a-c", "A-Z", "a-z", "0-9", "b-k", "가-힣", "à-ÿ", "\\x00-\\x20", "\\u00c0-\\u00de"]
ANCHORS = ["^", "$", "\\b", "\\b", "\\B", "\\A", "\\z", "\\Z", "\\G"]
COUNTS = ["?", "*", "+", "*", "+", "{2}", "{1,2}", "{0,3}", "{2,}", "{0}"]
ALPHABETS = ["ab", "abc", "aAbB", "ab1 _-.", "a\r\n", "ab \n\r\u2028\x85\t", "aéÉ한1 e\u0301", "kK\u212aßsſ\u0131I", "a\xa0٣ǅ]}"]


def member(rng, depth):
    kind = rng.random()
    if kind < 0.15 and depth > 0:
        return bracketed(rng, depth - 1)
    return rng.choice(RANGES if kind < 0.45 else NAMED if kind < 0.65 else [*"abcAé한1._k$*", "\\]", "\\n", "\\Q^\\E"])


def bracketed(rng, depth=2):
    operands = ["".join(member(rng, depth) for _ in range(rng.randint(1, 3))) for _ in range(rng.choice([1, 1, 1, 2]))]
    return f"[{rng.choice(['', '', '^'])}{'&&'.join(operands)}{rng.choice(['', '', '', '', '-'] if len(operands) == 1 else [''])}]"


def character(rng):
    kind = rng.random()
    return rng.choice(LITERALS) if kind < 0.55 else "." if kind < 0.65 else rng.choice(NAMED) if kind < 0.8 else bracketed(rng)


class Writer:
    def __init__(self, rng):
        self.rng = rng
        self.groups = 0

    def choice(self, depth, captures):
        return "|".join(self.sequence(depth, captures) for _ in range(self.rng.choice([1, 1, 1, 2, 3])))

    def sequence(self, depth, captures):
        return "".join(self.item(depth, captures) for _ in range(self.rng.choice([0, 1, 1, 2, 2, 3, 4])))

    def item(self, depth, captures):
        rng = self.rng
        kind = rng.random()
        count = rng.choice(COUNTS) + rng.choice(["", "", "?", "+"]) if rng.random() < 0.4 else ""
        if kind < 0.1:
            return rng.choice(ANCHORS)
        if kind < 0.14:
            return f"(?{rng.choice(['i', 'i', 'm', 's', 'iu', 'U', 'iU', 'd', 'md', '-i'])})"
        if kind < 0.18 and self.groups:
            group = rng.randint(1, self.groups)
            return rng.choice([f"(?:\\{group})", f"\\k<g{group}>"]) + count
        if kind < 0.21:
            return rng.choice(["\\R", "\\R", "\\X"]) + count
        if kind < 0.26:
            parts = [character(rng) + rng.choice(["", "", "?", "{1,3}"]) + rng.choice(["", "", "|"]) for _ in range(2)]
            return f"(?<{rng.choice('=!')}{''.join(parts)})"
        if kind < 0.7 or depth == 0:
            return character(rng) + count
        if captures and rng.random() < 0.6 and (len(count) < 2 or not count.endswith("+")):
            self.groups += 1
            return f"(?<g{self.groups}>{'.' if count else ''}{self.choice(depth - 1, not count)}){count}"
        opening = rng.choice([":", ":", ":", ">", "=", "!", "i:", "s:"])
        return f"(?{opening}{self.choice(depth - 1, captures and not count and opening.endswith(':'))}){count}"


def pattern(rng):
    return Writer(rng).choice(3, True) or "a"


def text(rng, most=12):
    return "".join(rng.choices(rng.choice(ALPHABETS), k=rng.randint(0, most)))


def scrambled(rng):
    """Mostly no pattern at all."""
    pieces = [*"ab()[]{}|*+?\\^$.-,12<>=!:&# \n", "(?", "\\p{", "\\k<", "\\Q", "\\E", "(?x)", "\\x", "\\u00", "[^", "\\0"]
    return "".join(rng.choices(pieces, k=rng.randint(1, 7)))
