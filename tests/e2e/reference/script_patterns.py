"""`Pattern` and `Matcher`. The scenario `analysis_patterns` tries more of the syntax on the same engine."""

from reference._calls import POOLS, batched, calls, step

PATTERNS = [r"/,/", r"/\s*,\s*/", r"/(?<n>\d+)(x)?/", r"/a*/", r"/(?=[a-c])/", r"/^\w+$/m", r"/É/i", r"/É/iu", r"/\w+/U",
            r"/a.b/s", r"/a.b/l", r"/a b/x", r"/[😀한]/", r"/\//", r"/(a)|(b)/", r"/(.)\1/"]
TEXTS = ["'a,b , c,,'", "',12x 한345'", "'baaac'", "'ab\ncd'", "'café'", "'a.b a\nb'", "'😀a/한b'", "'    '"]
MATCHERS = [r"/(?<n>\d+)(x)?/.matcher('한12 😀345x')", "/a*/.matcher('baaac')", "/^(a)|(?<n>b)$/.matcher('ab ab')"]
PATTERN_POOLS = POOLS | {
    "int": ["0", "1", "1", "2", "2", "3", "-1", "100"],
    "CharSequence": [*TEXTS, "new StringBuilder('a,1')"],
    "String": ["'n'", "'n'", "'-'", "'[$0]'", "'$1$2'", "'${n}'", r"'\\$'", "'$'", "'$9'", r"'\\E'", "''"],
    "Pattern": [r"/\d/", "/(b)|c/"],
    "Function": ["m -> m.group().toUpperCase()", "m -> '$' + m.start()", "m -> ''"],
}
MATCHER = """int end(); int end(int); boolean find(); boolean find(int); String group(); String group(int); int start()
    String namedGroup(String); int groupCount(); boolean lookingAt(); boolean matches(); Pattern pattern(); int start(int)
    Matcher region(int,int); int regionEnd(); int regionStart(); String replaceAll(String); String replaceFirst(String)
    Matcher reset(); Matcher usePattern(Pattern)"""
FUNCTIONS = """Matcher found(Matcher m) { m.find(); return m }
    List all(Matcher m) { List l = []; while (m.find()) l.add(m.start() + '-' + m.end() + ' ' + m.group()); return l }"""


def snippets():
    # An empty match between the halves of a pair would make a text that JSON cannot hold.
    pairs = [(pattern, text) for pattern in PATTERNS for text in TEXTS if pattern != "/a*/" or "😀" not in text]
    for pattern, text in pairs:
        yield f"[{text} =~ {pattern}, {text} ==~ {pattern}, all({pattern}.matcher({text})), items({pattern}.split({text}))]"
    yield from calls("Pattern", """int flags(); String pattern(); String toString(); String[] split(CharSequence,int)
        Stream splitAsStream(CharSequence); static String quote(String); Predicate asPredicate()""", PATTERN_POOLS,
                     receivers=[each for each in PATTERNS if each != "/a*/"], each=15, misfits=0,
                     shown={"Stream": "items({}.toArray())", "Predicate": "{}.test('a,b')"})
    matchers = [*MATCHERS, *(f"found({each})" for each in MATCHERS), *(f"found({each}.region(1, 4))" for each in MATCHERS[1:])]
    yield from calls("Matcher", MATCHER, PATTERN_POOLS, receivers=matchers, each=8, shown={"Matcher": "all({})"})
    yield from calls("Matcher", "static String quoteReplacement(String)", PATTERN_POOLS, each=11)
    yield from calls("CharSequence", "String replaceAll(Pattern,Function); String replaceFirst(Pattern,Function)",
                     PATTERN_POOLS, each=9, misfits=0)
    yield "['a1', 'b'].stream().filter(/\\d/.asPredicate().negate()).count()"
    yield "[d(/a/) instanceof Pattern, d(/a/.matcher('')) instanceof Matcher, found(/a/.matcher('ba'))]"


def steps():
    yield from batched(snippets(), FUNCTIONS)
    for pattern in ["/(/", "/a{2,1}/", r"/\y/", "/[b-a]/", r"/\p{Nothing}/", "/(?<=(ab)*)c/", "/a/q"]:
        yield step([f"'a' =~ {pattern}"])
