"""The language itself: operators, conversions, conditionals, exceptions, and functions as values."""

import itertools
import random

from reference._calls import batched

FUNCTIONS = """
    def twice(Function f, def x) { return f.apply(f.apply(x)) }
    def orElse(def x, Supplier s) { return x == null ? s.get() : x }
    Function keep(Function f) { return f }
    Supplier later(Supplier s) { return s }
    int half(int x) { return x / 2 }
    double widened(double x) { return x }
    def choose(boolean c) { return c ? 1 : 0.5 }
    def implied(boolean c) { c ? 1 : 0.5 }
    void raise(Exception e) { throw e }
"""
PARAMS = {"n": 3, "list": [1, 2], "map": {"b": 1, "a": 2}}
NUMBERS = {"byte": "(byte) 100", "short": "(short) -300", "char": "(char) 'a'", "int": "7", "long": "5000000000L",
           "float": "2.5f", "double": "-1.75"}
VALUES = [*NUMBERS.values(), "0", "true", "'s'", "null", "[1]"]
OPERATORS = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"]
COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]
EXCEPTIONS = ["Exception", "RuntimeException", "IllegalArgumentException", "NumberFormatException", "ArithmeticException",
              "IndexOutOfBoundsException", "NullPointerException", "ClassCastException", "IllegalStateException",
              "UnsupportedOperationException", "NoSuchElementException", "ConcurrentModificationException"]


def some(count, *pools):
    every = list(itertools.product(*pools))
    return random.Random(count).sample(every, count)


def operators():
    for a, op, b in some(400, VALUES, OPERATORS + COMPARISONS, VALUES):
        # Whether OpenSearch refuses to compare a boolean with a number depends on what the script compared before.
        if op not in ("==", "!=") or "true" not in (a, b):
            yield f"d({a}) {op} d({b})"
    targets = ["def x = {a}; x {op}= d({b}); return x", "def m = ['k': {a}]; m.k {op}= d({b}); return m.k",
               "List l = [{a}]; return l[0] {op}= d({b})", "def[] l = new def[] {{{a}}}; l[0] {op}= d({b}); return l[0]"]
    for target, a, op, b in some(400, targets, VALUES, OPERATORS, VALUES):
        yield target.format(a=a, op=op, b=b)
    for target, a, b in some(160, targets, VALUES, VALUES):
        yield target.format(a=a, op="+", b=b)
    for (kind, a), op, b in some(150, NUMBERS.items(), OPERATORS[:5], NUMBERS.values()):
        yield f"{kind} x = {a}; x {op}= {b}; return x"
    for (kind, a), b in some(30, NUMBERS.items(), NUMBERS.values()):
        yield f"def x = {a}; x += {b}; return x"
        yield f"{kind}[] x = new {kind}[] {{{a}}}; x[0] *= {b}; return x[0]"
    for value in VALUES:
        yield from (f"def x = {value}; def y = {step}; return t(x) + t(y)" for step in ("x++", "--x"))
        yield from (f"{op}d({value})" for op in "-+~!")
        yield f"String s = null; s += {value}; s += d({value}); return s"
        yield f"def s = {value}; s += 'x'; return s"
        yield f"def m = [:]; m.k += {value if value != 'null' else 1}; return m"


def conversions():
    for value, kind in itertools.product(VALUES, [*NUMBERS, "boolean", "String", "Integer", "Double", "Number", "List"]):
        yield f"{kind} x = d({value}); return x"
        yield f"({kind}) d({value})"
    classes = ["Number", "Comparable", "CharSequence", "Collection", "List", "ArrayList", "Set", "Map", "HashMap", "Iterable",
               "Object", "Long", "int[]", "def[]", "SortedSet", "Queue"]
    for value in ["1", "1L", "'s'", "null", "[1]", "[:]", "new TreeSet()", "new int[1]", "new String[1]", "[1].subList(0, 1)",
                  "new LinkedList()", "[:].keySet()", "[:].values()", "new TreeMap()", "new LinkedHashMap()"]:
        yield f"def x = {value}; return [{', '.join(f'x instanceof {name}' for name in classes)}]"
    forms = ["def x = c ? {a} : {b}; return x", "return [c ? {a} : {b}]", "return (c ? {a} : {b}) + 0", "return c ? {a} : {b}",
             "return '' + (c ? {a} : {b})", "return c ? d({a}) : {b}", "def m = [:]; m.k = c ? {a} : {b}; return m.k",
             "Map m = [:]; m['k'] = c ? {a} : {b}; return m.k", "def l = []; l.add(c ? {a} : {b}); return l[0]",
             "List l = []; l.add(c ? {a} : {b}); return l[0]", "return d(c ? {a} : {b})", "double x = c ? {a} : {b}; return x",
             "def x = !c ? {b} : c ? {a} : {b}; return x", "return [1].stream().map(x -> c ? {a} : {b}).findFirst().get()"]
    for form, (a, b) in itertools.product(forms, [("1", "0.5"), ("2L", "1f"), ("(char) 'a'", "1"), ("(byte) 1", "2L")]):
        yield "boolean c = params.n > 0; " + form.format(a=a, b=b)
    known = ["params.size()", "params.list.size()", "[1].size()", "new ArrayList([1]).size()", "l.size()", "l.length", "l.get(0)",
             "l.subList(0, 1).size()", "l.stream().count()", "l.stream().mapToInt(x -> x).filter(x -> x > 0).sum()",
             "l.stream().mapToLong(x -> x).max().orElse(0)", "l.stream().mapToInt(x -> x).average().orElse(0)",
             "l.stream().collect(Collectors.toList()).size()", "l.stream().findFirst().orElse(0)", "IntStream.range(0, 3).sum()",
             "Collections.max([l]).size()", "(new int[3]).length", "'a,b,c'.splitOnToken(',').length", "g[0][0]", "g[0].length",
             "g.length", "LocalDate.of(2025, 1, 2).plusDays(1).getYear()", "day.year", "['length': 3].length", "params.n"]
    for each in known:
        before = "List l = [1, 2, 4]; int[][] g = new int[1][3]; g[0][0] = 5; LocalDate day = LocalDate.of(2025, 1, 2); "
        yield before + f"return [(params.n > 0 ? {each} : 0.5f) / 2, (params.n < 0 ? {each} : 1) * 1]"
    yield from ["choose(true)", "implied(true)", "widened(1)", "half(d(7))", "half(d(7L))", "d(null) ?: 1", "d(2.5) ?: 1",
                "Integer a = d(1000); Integer b = d(1000); return a == b", "Object a = d(1); Object b = d(1L); return a == b",
                "def a = [1]; def b = [1]; return [a == b, a === b, a !== b, a === a]", "[1, 2].contains(1L)",
                "String a = 'a'; return a === 'a'", "def a = new int[1]; def s = new HashSet([a]); a[0] = 2; return s.contains(a)",
                "[1: 'a'].get(1L)", "long t = 0; for (long x : [1, 2]) t += x; return t",
                "int t = 0; for (int x : [1.5]) t += x; return t", "def t; for (String s : [1]) t = s; return t",
                "def a = new int[1]; a[0] = 2.5; return a[0]", "def a = new long[1]; a[0] = 2; return a[0]",
                "def a = new String[1]; a[0] = d(1); return a[0]", "def a = new int[2]; return a[-3]"]


def texts():
    yield from ["def l = [1]; l.add(l); return l", "def m = [:]; m.k = m; return m", "[1.0, 1e7, 1e-4, 1f, 1e10f, -0.0]",
                "['a': [1, [null]], 'b': [:]]", "'' + (char) 97 + 1 + 2", "1 + 2 + 'a'", "null + 'a'", "params.map",
                "[new StringBuilder('a'), Optional.of([1]), ['k': 1].entrySet()]"]
    for value in [*VALUES, "['a': 1]", "0.0", "Double.NaN", "'한😀'"]:
        yield from (f"d({value}).{call}" for call in ("toString()", "hashCode()", "equals(7)"))
    for a, b in [("1", "2"), ("2L", "1L"), ("1.5", "Double.NaN"), ("0.0", "-0.0"), ("'a'", "'c'"), ("true", "false"),
                 ("(char) 'a'", "(char) 'z'"), ("(byte) 1", "(byte) 9"), ("1", "2L"), ("2L", "1"), ("'a'", "1"), ("1", "null")]:
        yield f"d({a}).compareTo(d({b}))"
        yield f"Collections.max([{a}, {b}])"


def exceptions():
    causes = ["1 / d(0)", "Integer.parseInt('x')", "[].get(0)", "d(new int[0])[0]", "d(null).size()", "(int) d('s')",
              "[].iterator().next()", "Collections.emptyList().add(1)", "'a'.substring(2)", "new int[d(-1)]"]
    for cause, caught in some(60, causes, EXCEPTIONS):
        yield f"try {{ def x = {cause}; return x }} catch ({caught} e) {{ return 'caught' }}"
    for name in EXCEPTIONS:
        yield f"try {{ throw new {name}('why') }} catch (Exception e) {{ return [e, e.getMessage(), e instanceof RuntimeException] }}"
        yield f"def e = new {name}(); return [e.toString(), e.message, e.getLocalizedMessage()]"
    yield from [
        "try { raise(new IllegalStateException('a')) } catch (ArithmeticException e) { return 1 } catch (RuntimeException e) { return 2 } return 3",
        "try { try { return 1 / d(0) } catch (Exception e) { throw e } } catch (ArithmeticException e) { return e.getMessage() }",
        "def a = new Exception('a'); try { throw a } catch (Exception e) { return e === a }",
        "try { [1].forEach(x -> Integer.parseInt('in')) } catch (IllegalArgumentException e) { return e.getMessage() } return 0",
        "int n = 0; for (int i = 0; i < 5; i++) { try { n += 6 / (i - 1) } catch (Exception e) { n += 100 } n++ } return n",
        "try { Objects.requireNonNull(null, 'why') } catch (NullPointerException e) { return e.getMessage() } return 0",
    ]


def lambdas():
    yield from [
        "twice(x -> x * 3, 2)", "twice(this::half, 9)", "twice(String::valueOf, 1)", "twice(String::trim, ' a ')",
        "orElse(null, () -> 'made')", "orElse(1, () -> 1 / d(0))", "orElse(null, HashMap::new)", "twice(d(null), 1)",
        "String s = 'ab'; return orElse(null, s::length)", "String s = 'ab'; return twice(s::concat, 'c')",
        "int k = 2; def f = keep(x -> x * k); k = 5; return f.apply(3)",
        "def l = []; for (int i = 0; i < 3; i++) { int n = i; l.add(later(() -> n)) } return l.collect(s -> s.get())",
        "def m = ['f': keep(x -> x + 1)]; return m.f.apply(1)", "def f = keep(x -> x); return [f instanceof Function, f instanceof Supplier]",
        "int k = 10; return keep(a -> keep(b -> a + b + k)).apply(1).apply(2)", "keep(x -> { if (x > 0) return 'p'; return 'n' }).apply(1)",
        "keep((String s) -> s.length()).apply(1)", "keep((long x) -> x + 1).apply(1L)", "keep(x -> params.n + x).apply(1)",
        "def f = keep(x -> x * 2); return [1, 2].stream().map(f).collect(Collectors.toList())",
        "def l = [1]; later(() -> l.add(2)).get(); return l", "params.list.add(3); return params.list",
    ]


def snippets():
    for part in (operators, conversions, texts, exceptions, lambdas):
        yield from part()


def steps():
    return batched(snippets(), FUNCTIONS, PARAMS)
