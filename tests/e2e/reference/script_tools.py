"""`Objects`, `Arrays`, `BitSet`, `Random`, `StringJoiner` and `System`."""

from reference._calls import POOLS, batched, calls

FUNCTIONS = "BitSet bits(List l) { BitSet b = new BitSet(); for (int i : l) b.set(i); return b }"
ARGUMENTS = POOLS | {
    "int": ["0", "1", "3", "63", "64", "70", "200", "-1", "-2"], "count": ["0L", "3", "-1L"],
    "Object[]": ["new def[0]", "new def[] {1, 'a', null}", "new String[] {'a', 'b'}", "new def[] {new int[] {1, 2}, [3]}",
                 "new def[] {new int[] {1, 2}, [3]}"],
    "long[]": ["new long[0]", "new long[] {5, 0, -1, 0}"],
    "BitSet": ["new BitSet()", "bits([0, 1, 3])", "bits([1, 63, 64, 130])", "new BitSet(200)"],
    "Random": ["new Random(0)", "new Random(42)", "new Random(-5000000000L)"],
    "StringJoiner": ["new StringJoiner(', ')", "new StringJoiner('|', '<', '>').add('a').add('한')",
                     "new StringJoiner('-', '[', ']').setEmptyValue('none')"],
    "Comparator": ["Comparator.reverseOrder()", "(a, b) -> 7"],
}
STREAMS = {f"{kind}Stream": "items({}.toArray())" for kind in ("Int", "Long", "Double")}


def snippets():
    yield from calls("Objects", """
        static int compare(def,def,Comparator); static boolean deepEquals(Object[],Object[]); static int hashCode(def)
        static boolean deepEquals(def,def); static boolean equals(def,def); static boolean isNull(def)
        static boolean nonNull(def); static def requireNonNull(def); static def requireNonNull(def,String)
        static String toString(def); static String toString(def,String)""", ARGUMENTS, each=10, misfits=0)
    yield from (f"Objects.hash({each})" for each in ARGUMENTS["Object[]"][:3])
    yield from (f"Arrays.asList({each})" for each in ARGUMENTS["Object[]"][:3])
    yield from calls("Arrays", """
        static boolean deepEquals(Object[],Object[]); static int deepHashCode(Object[])
        static String deepToString(Object[])""", ARGUMENTS, each=10, misfits=0)
    for target in ("a", "new int[3]", "new long[9]", "null"):
        for places in ("0, b, 1, 2", "1, b, 0, 3", "2, b, 0, 3", "-1, b, 0, 1", "4, b, 0, 0"):
            yield f"def a = new int[] {{1, 2, 3, 4}}; def b = {target}; System.arraycopy(a, {places}); return items(b)"
    yield "System.nanoTime() - System.nanoTime() <= 0 && System.currentTimeMillis() > 1600000000000L"
    yield from calls("BitSet", """
        (); (int); void and(BitSet); void andNot(BitSet); int cardinality(); void clear(); void clear(int); def clone()
        void clear(int,int); void flip(int); void flip(int,int); boolean intersects(BitSet); boolean isEmpty(); int length()
        int nextClearBit(int); int nextSetBit(int); void or(BitSet); int previousClearBit(int); int previousSetBit(int)
        void set(int); void set(int,int); void set(int,int,boolean); int size(); byte[] toByteArray(); int hashCode()
        long[] toLongArray(); static BitSet valueOf(long[]); void xor(BitSet); boolean equals(BitSet)""", ARGUMENTS, each=9)
    yield from calls("Random", """
        DoubleStream doubles(count); DoubleStream doubles(count,double,double); IntStream ints(count); float nextFloat()
        IntStream ints(count,int,int); LongStream longs(count); LongStream longs(count,long,long); boolean nextBoolean()
        double nextDouble(); int nextInt(); int nextInt(int); long nextLong()""",
                     ARGUMENTS, each=12, misfits=0, shown=STREAMS)
    # As Java's own logarithms do, ours may differ in the last bit.
    yield from (f"def r = {each}; return [(float) r.nextGaussian(), (float) r.nextGaussian()]" for each in ARGUMENTS["Random"])
    yield "def r = new Random(); r.setSeed(5); byte[] b = new byte[6]; r.nextBytes(b); return items(b)"
    yield from calls("StringJoiner", """
        (CharSequence); (CharSequence,CharSequence,CharSequence); StringJoiner add(CharSequence); int length()
        StringJoiner merge(StringJoiner); StringJoiner setEmptyValue(CharSequence)""", ARGUMENTS)


def steps():
    return batched(snippets(), FUNCTIONS)
