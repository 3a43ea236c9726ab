"""The collections of `java.util`, their views, and `Collections`."""

import re

from reference._calls import POOLS, batched, calls

FUNCTIONS = """
    def fill(def c, def items) { for (def x : items) c.add(x); return c }
    def putAll(def m, def other) { m.putAll(other); return m }
    List drain(def i) { List l = []; while (i.hasNext()) l.add(i.next()); return l }
    def advanced(def i, int steps) { for (int n = 0; n < steps; n++) i.next(); return i }
"""
WORDS = "['pear', 'fig', 'apple', 'kiwi', 'plum']"
LISTS = ["[]", "[3, 1, 2, 1]", WORDS, "[1, null, 'a', 2L]", "[5, 1, 2, 7, 3].subList(1, 4)", "new LinkedList([2, 1, 3])",
         "Arrays.asList(new def[] {2, 3, 1})", "Collections.unmodifiableList([1, 2])", "Collections.singletonList(1)",
         "fill(new Stack(), [1, 3, 2])"]
SORTED_SETS = ["fill(new TreeSet(), [5, 1, 3, 7])", "fill(new TreeSet(Collections.reverseOrder()), [1, 2, 4])",
               "new TreeSet()", "fill(new TreeSet(), [0, 1, 2, 3, 5, 8]).subSet(1, true, 5, false)",
               "fill(new TreeSet(), [1, 3, 5]).descendingSet()", "putAll(new TreeMap(), [2: 0, 4: 0]).navigableKeySet()"]
SETS = ["new HashSet()", "new HashSet([17, 1, 33, 2])", f"new HashSet({WORDS})", "new LinkedHashSet([3, 1, 'a', null])",
        "['a': 1, 'b': 2].keySet()", "Collections.unmodifiableSet(new HashSet([1, 2]))", "Collections.singleton(1)",
        SORTED_SETS[0]]
DEQUES = ["new ArrayDeque()", "new ArrayDeque([1, 2, 3, 1])", "new LinkedList()", "new LinkedList([2, 1, null, 2])"]
HEAPS = ["new PriorityQueue()", "fill(new PriorityQueue(), [5, 3, 8, 1, 2, 7])",
         "fill(new PriorityQueue(Collections.reverseOrder()), [1, 2, 3, 4])"]
SORTED_MAPS = ["putAll(new TreeMap(), [5: 'e', 1: 'a', 3: 'c'])", "new TreeMap()",
               "putAll(new TreeMap(Collections.reverseOrder()), [1: 1, 2: null, 4: 4])",
               "putAll(new TreeMap(), [0: 0, 1: 1, 3: 3, 5: 5, 8: 8]).subMap(1, false, 5, true)",
               "putAll(new TreeMap(), [1: 1, 3: 3, 4: 4]).descendingMap()"]
MAPS = ["[:]", "['a': 1, 'b': 2, 'z': null]", "[1: 2, 2: 1, 17: 1]", "putAll(new LinkedHashMap(), ['b': 1, 'a': 'b'])",
        "Collections.unmodifiableMap(['a': 1])", "Collections.singletonMap('a', 1)", SORTED_MAPS[0]]
ITEMS = POOLS | {
    "int": ["0", "1", "2", "3", "-1", "4"],
    "def": ["1", "2", "3", "1", "'a'", "'fig'", "null", "2L", "'b'"],
    "def[]": ["new def[0]", "new def[] {7, 8}", "new def[6]"],
    "List": LISTS, "Set": SETS, "Map": MAPS, "Deque": DEQUES, "Queue": DEQUES + HEAPS,
    "Collection": [*LISTS[:7], *SETS[1:6], DEQUES[1], HEAPS[1], "['a': 1, 'b': 1, 'c': 2].values()"],
    "NavigableSet": SORTED_SETS, "SortedSet": SORTED_SETS, "NavigableMap": SORTED_MAPS, "SortedMap": SORTED_MAPS,
    "Map.Entry": ["['a': 1].entrySet().iterator().next()", "new AbstractMap.SimpleEntry(1, null)",
                  "new AbstractMap.SimpleImmutableEntry('k', 2)", f"{SORTED_MAPS[0]}.firstEntry()"],
    "Predicate": ["x -> x == 1", "x -> true", "x -> false", "x -> x instanceof String", "Objects::isNull"],
    "Function": ["x -> x", "x -> x == 1 ? null : '<' + x", "x -> x instanceof Integer", "x -> null"],
    "UnaryOperator": ["x -> x + '!'", "x -> null"],
    "BiFunction": ["(a, b) -> '' + a + b", "(a, b) -> null", "(a, b) -> b", "(a, b) -> a == 'b' ? a : null"],
    "BiPredicate": ["(k, v) -> v == 1", "(k, v) -> true", "(k, v) -> false"],
    "Comparator": ["Comparator.naturalOrder()", "Collections.reverseOrder()", "null",
                   "(a, b) -> ('' + a).length() - ('' + b).length()"],
    "ToDoubleFunction": ["x -> 1.5", "x -> ('' + x).length()"],
    "String": ["''", "', '"],
    "Random": ["new Random(1)", "new Random(7)"],
}
ITEMS["Iterable"] = ITEMS["Collection"]
KEYS = ITEMS | {"def": ["0", "1", "2", "3", "4", "5", "9", "null"]}
SHOWN = {"Iterator": "drain({})", "ListIterator": "drain({})"}


def methods(owner, signatures, pools=ITEMS, each=10, **options):
    """Without those that give an argument of another type where no item is touched, since Troupe checks it later."""
    every = calls(owner, signatures, pools, each=each, shown=SHOWN, mutable=True, **options)
    return (call for call in every if not re.search(r"r = (\[:\]|Collections.unmodifiableList).*\bd\(", call))


def collections():
    yield from methods("Collection", """
        boolean add(def); boolean addAll(Collection); void clear(); boolean contains(def); boolean isEmpty(); int size()
        boolean containsAll(Collection); boolean removeAll(Collection); boolean retainAll(Collection); def[] toArray()
        boolean removeIf(Predicate); def[] toArray(def[]); List collect(Function); def collect(Collection,Function)
        def find(Predicate); List findAll(Predicate); def findResult(Function); def findResult(def,Function)
        List split(Predicate); Iterator iterator(); boolean any(Predicate); boolean every(Predicate); List asList()
        Collection asCollection(); List findResults(Function); Map groupBy(Function); String join(String); double sum()
        double sum(ToDoubleFunction)""", each=15)
    yield from methods("List", """
        void add(int,def); boolean addAll(int,Collection); boolean equals(List); def get(int); int hashCode()
        int indexOf(def); int lastIndexOf(def); ListIterator listIterator(); ListIterator listIterator(int)
        def remove(int); void replaceAll(UnaryOperator); def set(int,def); int getLength(); void sort(Comparator)
        List subList(int,int); String toString()""", each=20)
    yield from methods("Set", "boolean equals(Set); int hashCode(); boolean remove(def); boolean add(def)", each=16)
    yield from methods("Queue", "def element(); boolean offer(def); def peek(); def poll(); def remove()")
    yield from methods("Deque", """
        void addFirst(def); void addLast(def); Iterator descendingIterator(); def getFirst(); def getLast(); def pop()
        boolean offerFirst(def); boolean offerLast(def); def peekFirst(); def peekLast(); def pollFirst(); def pollLast()
        void push(def); def removeFirst(); boolean removeFirstOccurrence(def); def removeLast()
        boolean removeLastOccurrence(def)""")
    yield from methods("Stack", "def push(def); def pop(); def peek(); boolean empty(); int search(def); def clone()",
                       receivers=["new Stack()", "fill(new Stack(), [1, 2, 1, null])"])
    for owner in ("ArrayList", "LinkedList", "ArrayDeque", "HashSet", "LinkedHashSet"):
        yield from methods(owner, "(); (Collection); def clone()", misfits=0, receivers=[f"new {owner}([33, 1, 17, 2])"])
    yield from methods("ArrayList", "void trimToSize()", receivers=["[1]"])
    yield from methods("NavigableSet", """
        def ceiling(def); Iterator descendingIterator(); NavigableSet descendingSet(); def floor(def); def higher(def)
        NavigableSet headSet(def,boolean); def lower(def); def pollFirst(); def pollLast(); def first(); def last()
        NavigableSet subSet(def,boolean,def,boolean); NavigableSet tailSet(def,boolean); SortedSet headSet(def)
        SortedSet subSet(def,def); SortedSet tailSet(def); boolean add(def); boolean remove(def)""", KEYS, each=12)
    for each in SORTED_SETS + SORTED_MAPS:
        yield f"def c = {each}.comparator(); return c == null ? null : c.compare(1, 2)"
    for each in (*SORTED_SETS[:3], *SORTED_MAPS[:3]):
        yield f"{each}.clone()"


def maps():
    yield from methods("Map", """
        void clear(); def compute(def,BiFunction); def computeIfAbsent(def,Function); boolean containsKey(def)
        def computeIfPresent(def,BiFunction); boolean containsValue(def); Set entrySet(); boolean equals(Map)
        def get(def); def getOrDefault(def,def); boolean isEmpty(); Set keySet(); def merge(def,def,BiFunction)
        def put(def,def); void putAll(Map); def putIfAbsent(def,def); def remove(def); boolean remove(def,def)
        def replace(def,def); boolean replace(def,def,def); void replaceAll(BiFunction); int size(); int hashCode()
        Collection values(); List collect(BiFunction); def collect(Collection,BiFunction); int count(BiPredicate)
        boolean every(BiPredicate); Map.Entry find(BiPredicate); Map findAll(BiPredicate); def findResult(BiFunction)
        def findResult(def,BiFunction); List findResults(BiFunction); Map groupBy(BiFunction)""", each=14)
    yield from methods("NavigableMap", """
        Map.Entry ceilingEntry(def); def ceilingKey(def); NavigableSet descendingKeySet(); NavigableMap descendingMap()
        Map.Entry firstEntry(); Map.Entry floorEntry(def); def floorKey(def); NavigableMap headMap(def,boolean)
        Map.Entry higherEntry(def); def higherKey(def); Map.Entry lastEntry(); Map.Entry lowerEntry(def); def lastKey()
        NavigableSet navigableKeySet(); Map.Entry pollFirstEntry(); Map.Entry pollLastEntry(); def firstKey()
        NavigableMap subMap(def,boolean,def,boolean); NavigableMap tailMap(def,boolean); SortedMap headMap(def)
        SortedMap subMap(def,def); SortedMap tailMap(def); def put(def,def); def get(def)""", KEYS)
    yield from methods("Map.Entry", "def getKey(); def getValue(); def setValue(def); int hashCode(); boolean equals(Map.Entry)")
    for owner in ("AbstractMap.SimpleEntry", "AbstractMap.SimpleImmutableEntry"):
        yield from methods(owner, "(def,def); (Map.Entry)", each=4)
    for owner in ("HashMap", "LinkedHashMap"):
        yield from methods(owner, "(); (Map); def clone()", misfits=0, receivers=[f"new {owner}({MAPS[2]})"])
    for order in ("Key()", "Value()", "Key(Collections.reverseOrder())", "Value((a, b) -> b - a)"):
        yield f"def l = new ArrayList(['b': 1, 'a': 3, 'c': 2].entrySet()); l.sort(Map.Entry.comparingBy{order}); return l"
    for path in ("a.0.b", "a.1", "a.5", "a.x", "a.-1", "n", "n.x", "a.1.c", "", "a.", "a..b", "0", "zz.y"):
        for call in (f"getByPath('{path}')", f"getByPath('{path}', 'none')"):
            yield f"['a': [['b': 1], 2], 'n': null].{call}"
    yield "[[1, [2, 3]]].getByPath('0.1.1')"
    # The order of a `HashMap` depends on how it grew.
    for count in (5, 12, 13, 25, 50):
        for put in ("m.put(k, i)", "m.merge(k, i, (a, b) -> a)", "m.computeIfAbsent(k, x -> 1)"):
            fill = f"Map m = [:]; for (int i = 0; i < {count}; i++) {{ def k = 'k' + i * 37; {put} }}"
            yield f"{fill} return [m.keySet(), new HashMap(m).keySet(), new HashSet(m.keySet())]"


def algorithms():
    yield from methods("Collections", """
        static List EMPTY_LIST; static Map EMPTY_MAP; static Set EMPTY_SET; static int binarySearch(List,def)
        static int binarySearch(List,def,Comparator); static boolean disjoint(Collection,Collection)
        static Iterator emptyIterator(); static List emptyList(); static ListIterator emptyListIterator()
        static Map emptyMap(); static NavigableMap emptyNavigableMap(); static NavigableSet emptyNavigableSet()
        static Set emptySet(); static SortedMap emptySortedMap(); static SortedSet emptySortedSet()
        static int frequency(Collection,def); static int indexOfSubList(List,List); static def max(Collection)
        static int lastIndexOfSubList(List,List); static def max(Collection,Comparator); static def min(Collection)
        static def min(Collection,Comparator); static List nCopies(int,def); static Set newSetFromMap(Map)
        static Set singleton(def); static List singletonList(def); static Map singletonMap(def,def)""")
    changes = ["addAll(l, new def[] {4, 5})", "copy(l, [9, 8])", "fill(l, 0)", "replaceAll(l, 1, 'one')", "reverse(l)",
               "rotate(l, 1)", "rotate(l, -6)", "shuffle(l, new Random(3))", "sort(l)", "sort(l, Collections.reverseOrder())",
               "swap(l, 0, 2)"]
    yield from (f"List l = {each}; Collections.{change}; return l" for change in changes for each in LISTS)
    yield "def l = [1, 2, 3]; Collections.shuffle(l); Collections.sort(l); return l"
    for kind, viewed in {"Collection": SETS[1], "List": LISTS[1], "Set": SETS[1], "SortedSet": SORTED_SETS[0], "Map": MAPS[1],
                         "NavigableSet": SORTED_SETS[1], "SortedMap": SORTED_MAPS[0], "NavigableMap": SORTED_MAPS[2]}.items():
        for then in ("", "c.clear();", "v.clear();"):
            yield f"def c = {viewed}; def v = Collections.unmodifiable{kind}(c); {then} return v"


def views():
    """A change of a view shows in what it views, and the other way round; or it breaks the view."""
    changes = ["v.clear()", "v.add(9)", "v.remove(0)", "v.removeIf(x -> x == 2)", "v.set(0, 7)", "v.sort(null)",
               "v.addAll([8, 9])", "l.add(9)", "l.set(1, 7)", "l.sort(null)", "v.subList(1, 2).clear()",
               "def i = v.iterator(); i.next(); i.remove()", "Collections.reverse(v)"]
    for whole in ("[4, 3, 2, 1, 0]", "new LinkedList([4, 3, 2, 1, 0])", "Arrays.asList(new def[] {4, 3, 2, 1, 0})"):
        yield from (f"def l = {whole}; def v = l.subList(1, 4); {change}; return [l, v]" for change in changes)
    changes = ["v.clear()", "v.add(9)", "v.removeAll([2])", "v.removeIf(x -> x == 2)", "v.retainAll([1])", "m.put(9, 9)",
               "m.remove(1)", "def i = v.iterator(); i.next(); i.remove()"]
    for whole in ("[1: 2, 2: 1]", "putAll(new TreeMap(), [1: 2, 2: 1])", "Collections.unmodifiableMap([1: 2, 2: 1])"):
        for view in ("keySet()", "values()", "entrySet()"):
            yield from (f"def m = {whole}; def v = m.{view}; {change}; return [m, v]" for change in changes)
    for each in ITEMS["Collection"]:
        for change in ("c.add(4)", "c.clear()", "c.removeIf(y -> y == 2)"):
            # Which changes an `ArrayDeque` notices is left open.
            if each not in DEQUES:
                yield f"def c = {each}; int n = 0; for (def x : c) {{ if (n++ == 0) {change}; }} return [n, c]"
        yield f"def c = {each}; def i = c.iterator(); while (i.hasNext()) if (i.next() == 1) i.remove(); return c"
        yield f"def s = []; def c = {each}; c.forEach(s::add); c.each(x -> s.add(x)); c.iterator().forEachRemaining(s::add); return s"
        yield f"def s = []; {each}.eachWithIndex((x, i) -> s.add(i + ':' + x)); return s"
    for each in MAPS:
        yield f"def s = []; def m = {each}; m.forEach((k, v) -> s.add(k)); m.each((k, v) -> s.add(v)); return s"
        yield f"def m = {each}; for (def e : m.entrySet()) e.setValue(0); return m"
        yield f"def m = {each}; for (def k : m.keySet()) m.remove(k); return m"
    for steps in (0, 1, 3):
        for action in ("i.add(9)", "i.set(9)", "i.remove()", "i.remove(); i.remove()", "i.add(9); i.set(8)", "i.next()"):
            yield (f"def l = [1, 2, 3]; def i = advanced(l.listIterator(), {steps}); {action}; "
                   "return [l, i.hasPrevious(), i.nextIndex(), i.previousIndex()]")


def snippets():
    for part in (collections, maps, algorithms, views):
        yield from part()


def steps():
    return batched(snippets(), FUNCTIONS)
