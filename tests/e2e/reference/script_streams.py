"""Streams, collectors, optionals, comparators, and the interfaces of `java.util.function`."""

from dataclasses import replace

from reference._calls import POOLS, batched, calls, step

KINDS = {"Int": "int", "Long": "long", "Double": "double"}
INTERFACES = ["Function", "UnaryOperator", "BiFunction", "BinaryOperator", "Predicate", "BiPredicate", "Consumer", "BiConsumer",
              "Supplier", "BooleanSupplier", "Comparator"]
INTERFACES += [form.format(kind) for kind in KINDS
               for form in ("{}Supplier", "{}Consumer", "{}Predicate", "{}Function", "{}UnaryOperator", "{}BinaryOperator",
                            "To{}Function", "To{}BiFunction", "Obj{}Consumer")]
INTERFACES += [f"{a}To{b}Function" for a in KINDS for b in KINDS if a != b]
# A lambda can only be written as an argument.
FUNCTIONS = "".join(f"{name} as{name}({name} f) {{ return f }} " for name in INTERFACES) + """
    List drain(def i) { List l = []; while (i.hasNext()) l.add(i.next()); return l }
    List sortedBy(Comparator c) { List l = ['pear', 'fig', 'Apple', 'kiwi', 'date', 'fig']; l.sort(c); return l }
"""
WORDS = "['pear', 'fig', 'apple', 'kiwi', 'fig']"
LENGTH = "x -> ('' + x).length()"
ARGUMENTS = POOLS | {
    "int": ["0", "2", "-3", "Integer.MAX_VALUE"], "long": ["0L", "1L", "2", "-1L", "45L"],
    "def": ["1", "'a'", "null"],
    "Stream": ["[].stream()", "[3, 1, 2, 3].stream()", f"{WORDS}.stream()", "[1, null, 'a'].stream()"],
    "IntStream": ["IntStream.empty()", "IntStream.of(new int[] {3, -1, 2, 3})", "IntStream.of(new int[] {2147483647, 5})"],
    "LongStream": ["LongStream.empty()", "LongStream.of(new long[] {3, -1, 3})", "LongStream.of(new long[] {Long.MAX_VALUE, 5})"],
    "DoubleStream": ["DoubleStream.empty()", "DoubleStream.of(new double[] {0.1, 0.2, 0.3, 0.1})",
                     "DoubleStream.of(new double[] {0.0, -0.0, Double.NaN})",
                     "DoubleStream.of(new double[] {1e308, 1e308, 1})"],
    "def[]": ["new def[0]", "new def[] {1, 'a', null}"],
    "Predicate": ["x -> x == 3", "x -> x != 'fig'", "Objects::nonNull"],
    "Function": ["x -> x", LENGTH, "x -> x == 1 ? null : 'k'"],
    "BinaryOperator": ["(a, b) -> '' + a + b", "(a, b) -> b", "(a, b) -> null"],
    "Comparator": ["Comparator.naturalOrder()", "Comparator.reverseOrder()", "(a, b) -> 0", f"Comparator.comparing({LENGTH})"],
    "Supplier": ["() -> 7", "() -> null", "() -> new IllegalStateException('x')"],
    "Optional": ["Optional.empty()", "Optional.of(3)", "Optional.of('fig')"],
    "Collector": ["Collectors.toList()", "Collectors.counting()", "Collectors.toSet()"],
    "MapMaker": ["TreeMap::new", "() -> new LinkedHashMap()"], "CollectionMaker": ["TreeSet::new", "LinkedList::new"],
    "CharSequence": ["''", "', '", "new StringBuilder('|')"],
}
for kind, primitive in KINDS.items():
    ARGUMENTS |= {
        f"{kind}Predicate": ["x -> x > 0", "x -> x == 3"], f"{kind}UnaryOperator": ["x -> x * 2", "x -> 1"],
        f"{kind}BinaryOperator": ["(a, b) -> a - b", "(a, b) -> b" if kind == "Int" else f"{kind}::sum"],
        f"{kind}Function": ["x -> '' + x"], f"To{kind}Function": [LENGTH, "x -> x"], f"{kind}Supplier": ["() -> 7"],
        f"Optional{kind}": [f"Optional{kind}.empty()", f"Optional{kind}.of(3)"],
        f"{primitive}[]": [f"new {primitive}[0]", f"new {primitive}[] {{1, 2}}"],
        f"{kind}SummaryStatistics": [f"{each}.summaryStatistics()" for each in ARGUMENTS[f"{kind}Stream"]],
    }
SHOWN = {f"{kind}Stream": "items({}.toArray())" for kind in ("", "Base", *KINDS)} | {"Iterator": "drain({})"}


def methods(owner, signatures, each=8, **options):
    return calls(owner, signatures, ARGUMENTS, each=each, **{"shown": SHOWN} | options)


def streams():
    for kind, item in {"": "def", **KINDS}.items():
        stream, optional = f"{kind}Stream", f"Optional{kind}"
        yield from methods(stream, f"""
            boolean allMatch({kind}Predicate); boolean anyMatch({kind}Predicate); boolean noneMatch({kind}Predicate)
            static {stream} concat({stream},{stream}); long count(); {stream} distinct(); static {stream} empty()
            {stream} filter({kind}Predicate); {optional} findAny(); {optional} findFirst(); {stream} limit(long)
            static {stream} of({item}[]); {optional} reduce({kind}BinaryOperator); {item} reduce({item},{kind}BinaryOperator)
            {stream} skip(long); {stream} sorted(); {item}[] toArray(); Iterator iterator(); boolean isParallel()""")
        for each in ARGUMENTS[stream][:3]:
            yield f"def l = []; {each}.peek(x -> l.add('p' + x)).forEach(x -> l.add(x)); return l"
            yield f"def l = []; def s = {each}; s = s.sequential(); s = s.unordered(); s.forEachOrdered(x -> l.add(x)); return l"
            yield f"{each}.collect(ArrayList::new, (l, x) -> l.add(x), (a, b) -> a.addAll(b))"
            yield f"items({each}.flatMap(x -> {stream}.of(new {item}[] {{x, x}})).toArray())"
            yield f"def s = {each}; s.count(); return s.count()"
            yield from (f"items({each}.mapTo{to}({LENGTH}).toArray())" for to in KINDS if to != kind)
        yield from methods(optional, f"""
            static {optional} empty(); static {optional} of({item}); {item} {f'getAs{kind}' if kind else 'get'}()
            boolean isPresent(); {item} orElse({item}); {item} orElseGet({kind}Supplier); int hashCode()
            boolean equals({optional})""")
        for each in ARGUMENTS[optional]:
            yield f"def l = []; {each}.ifPresent(x -> l.add(x)); return l"
            yield f"{each}.orElseThrow(() -> new IllegalStateException('none'))"
    for kind, item in KINDS.items():
        yield from methods(f"{kind}Stream", f"""
            OptionalDouble average(); Stream boxed(); {kind}Stream map({kind}UnaryOperator); Stream mapToObj({kind}Function)
            Optional{kind} max(); Optional{kind} min(); {item} sum(); {kind}SummaryStatistics summaryStatistics()""")
        yield from methods(f"{kind}SummaryStatistics", f"""
            (); void combine({kind}SummaryStatistics); double getAverage(); long getCount(); {item} getMax()
            {item} getMin(); {item} getSum(); void accept({item})""")
        yield f"items([1, 2].stream().flatMapTo{kind}(x -> {kind}Stream.of(new {item}[] {{x, 7}})).toArray())"
    yield from methods("IntStream", "LongStream asLongStream(); DoubleStream asDoubleStream()")
    yield from methods("LongStream", "DoubleStream asDoubleStream()")
    for source in ("IntStream.range", "IntStream.rangeClosed", "LongStream.range", "LongStream.rangeClosed"):
        yield from (f"items({source}({bounds}).toArray())" for bounds in ("0, 3", "2, 2", "3, -1", "2147483646, 2147483647"))
    yield from methods("Stream", """
        Stream map(Function); Optional max(Comparator); Optional min(Comparator); Stream sorted(Comparator)
        def reduce(def,BinaryOperator,BinaryOperator)""", each=12, misfits=0)
    yield f"items({WORDS}.stream().toArray(n -> new String[n]))"
    yield f"items({WORDS}.stream().toArray(String[]::new))"
    yield "def l = []; [1, 2, 3, 4].stream().peek(l::add).filter(x -> x > 1).map(x -> l.add(-x)).limit(2).findFirst(); return l"
    yield "def l = []; [1, 2].stream().peek(l::add).count(); return l"
    yield "def l = [1]; def s = l.stream(); l.add(2); return s.count()"
    yield "def l = [1, 2]; l.stream().forEach(x -> l.add(x)); return l"
    yield from methods("Optional", "Optional filter(Predicate); Optional map(Function); static Optional ofNullable(def)")
    yield from (f"Optional.of(1).flatMap(x -> {made})" for made in ("Optional.of(x + 1)", "Optional.empty()", "null"))


def collectors():
    numeric = ";".join(f"static Collector {name}{kind}(To{kind}Function)"
                       for name in ("averaging", "summing", "summarizing") for kind in KINDS)
    signatures = numeric + """
        static Collector collectingAndThen(Collector,Function); static Collector counting(); static Collector toSet()
        static Collector groupingBy(Function); static Collector groupingBy(Function,Collector); static Collector toList()
        static Collector groupingBy(Function,MapMaker,Collector); static Collector joining()
        static Collector joining(CharSequence); static Collector joining(CharSequence,CharSequence,CharSequence)
        static Collector mapping(Function,Collector); static Collector maxBy(Comparator); static Collector minBy(Comparator)
        static Collector partitioningBy(Predicate); static Collector partitioningBy(Predicate,Collector)
        static Collector reducing(BinaryOperator); static Collector reducing(def,BinaryOperator)
        static Collector reducing(def,Function,BinaryOperator); static Collector toCollection(CollectionMaker)
        static Collector toMap(Function,Function); static Collector toMap(Function,Function,BinaryOperator)
        static Collector toMap(Function,Function,BinaryOperator,MapMaker)"""
    for seed, stream in enumerate(ARGUMENTS["Stream"]):
        yield from methods("Collectors", signatures, 3, seed=seed, misfits=0, shown={"Collector": stream + ".collect({})"})


def functions():
    keys = ";".join(f"static Comparator comparing{kind}(To{kind}Function); Comparator thenComparing{kind}(To{kind}Function)"
                    for kind in KINDS)
    receivers = [*ARGUMENTS["Comparator"][:2], "asComparator((a, b) -> 0)", ARGUMENTS["Comparator"][3]]
    yield from methods("Comparator", keys + """
        int compare(def,def); static Comparator comparing(Function); static Comparator comparing(Function,Comparator)
        static Comparator naturalOrder(); static Comparator reverseOrder(); static Comparator nullsFirst(Comparator)
        static Comparator nullsLast(Comparator); Comparator reversed(); Comparator thenComparing(Comparator)
        Comparator thenComparing(Function,Comparator)""", receivers=receivers, shown={"Comparator": "sortedBy({})"})
    yield from methods("Collections", "static Comparator reverseOrder(); static Comparator reverseOrder(Comparator)",
                       shown={"Comparator": "sortedBy({})"})
    for nulls in ("nullsFirst(Comparator.reverseOrder())", "nullsLast(Comparator.naturalOrder())", "nullsLast(null).reversed()"):
        yield f"def l = [2, null, 1, null, 3]; l.sort(Comparator.{nulls}); return l"
    for count in (5, 31, 32, 70):
        yield f"def l = []; for (int i = 0; i < {count}; i++) l.add(i * 37 % 101); l.sort((a, b) -> a % 5 - b % 5); return l"
    yield from ["asSupplier(() -> 1).get()", "asSupplier(ArrayList::new).get()", "asBooleanSupplier(() -> true).getAsBoolean()",
                "asBiFunction((a, b) -> a + b).andThen(x -> x * 2).apply(1, 2)", "Function.identity().apply('a')",
                "UnaryOperator.identity().apply(2)", "asBinaryOperator(Math::max).apply(1, 2)",
                "asFunction(x -> x + 1).compose(x -> x * 2).andThen(x -> '' + x).apply(5)",
                "BinaryOperator.minBy(Comparator.naturalOrder()).apply(2, 1)", "BinaryOperator.maxBy((a, b) -> 0).apply(1, 2)",
                "Predicate.isEqual(1).test(1)", "Predicate.isEqual(null).test(1)",
                "def l = []; asBiConsumer((a, b) -> l.add(a)).andThen((a, b) -> l.add(b)).accept(1, 2); return l"]
    for form in ("", ".negate()", ".and((a, b) -> b > 2)", ".or((a, b) -> b > 2)"):
        yield from (f"asBiPredicate((a, b) -> a < b){form}.test({pair})" for pair in ("1, 2", "4, 3"))
    for kind in ("", *KINDS):
        for form in ("", ".negate()", ".and(x -> x > 2)", ".or(x -> x < 0)"):
            yield from (f"as{kind}Predicate(x -> x > 1){form}.test({value})" for value in (-1, 2))
        yield f"def l = []; as{kind}Consumer(x -> l.add(x)).andThen(x -> l.add(-x)).accept(3); return l"
        yield f"as{kind}Function(x -> x / 2).apply(3)"
    for kind in KINDS:
        apply = f"applyAs{kind}"
        yield from [f"as{kind}Supplier(() -> 3).getAs{kind}()", f"{kind}UnaryOperator.identity().{apply}(3)",
                    f"as{kind}UnaryOperator(x -> x / 2).compose(x -> x + 1).andThen(x -> -x).{apply}(4)",
                    f"as{kind}BinaryOperator((a, b) -> a / b).{apply}(7, 2)", f"asTo{kind}Function(x -> x).{apply}(3)",
                    f"asTo{kind}Function(x -> x).{apply}(2.5)", f"asTo{kind}BiFunction((a, b) -> a / b).{apply}(7, 2)",
                    f"def l = []; asObj{kind}Consumer((a, b) -> a.add(b)).accept(l, 2); return l"]
        yield from (f"as{other}To{kind}Function(x -> ('' + x).length()).{apply}(12)" for other in KINDS if other != kind)


def snippets():
    for part in (streams, collectors, functions):
        yield from part()


def steps():
    yield from batched(snippets(), FUNCTIONS)
    # Java has these, but Painless does not allow them.
    beyond = {"Arrays.stream(new int[] {1, 2}).sum()": "Integer 3", "Arrays.stream(new String[] {'a'}).findFirst()": "Optional[a]",
              "Integer.sum(1, 2)": "Integer 3"}
    yield replace(step(list(beyond)), expected=list(beyond.values()))
