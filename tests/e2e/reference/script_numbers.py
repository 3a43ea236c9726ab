# ruff: noqa: SIM905
"""`Math`, the boxed numbers, `BigInteger` and `BigDecimal`."""

from reference._calls import POOLS, batched, calls
from scenario import Step, indexed

NUMERALS = [f"'{text}'" for text in """0 7 -128 +127 255 -32769 2147483648 4294967295 -9223372036854775808 ff 0x1F -#a 017 1.0
    18446744073709551615 ١٢ - 1_0""".split()] + ["''", "' 1'"]
REALS = [f"'{text}'" for text in "1 -0 .5 1. 1e400 4.9e-324 1e-50 1.5f 2D 0x1.8p1 NaN -Infinity inf 1e 1,5 +.1E+2".split()]
DECIMALS = "0 0.00 1 -1 2.345 2.50 -7.5 100 1E+3 1.2e-9 0.125 999.999 123456789012345678901234567890.5 3".split()
INTEGERS = "0 1 -1 2 7 -12 255 -128 65537 9223372036854775808 -123456789012345678901234567890".split()
MODES = [f"RoundingMode.{mode}" for mode in "UP DOWN CEILING FLOOR HALF_UP HALF_DOWN HALF_EVEN UNNECESSARY".split()]
NUMBER_POOLS = POOLS | {
    "double": [*POOLS["double"], "2.5", "0.49999999999999994", "Double.MIN_VALUE", "Double.MAX_VALUE", "-1.0"],
    "String": NUMERALS, "real": [*REALS, "' 1 '", "''"], "radix": ["10", "10", "2", "16", "16", "36", "1"],
    "truth": ["'true'", "'TRUE'", "'yes'", "null"], "small": ["0", "1", "2", "3", "-1", "-2", "7", "40", "70"],
    "BigDecimal": [f"new BigDecimal('{text}')" for text in DECIMALS],
    "BigInteger": [f"new BigInteger('{text}')" for text in INTEGERS],
    "RoundingMode": MODES,
    "MathContext": ["MathContext.DECIMAL32", "MathContext.DECIMAL64", "MathContext.DECIMAL128", "MathContext.UNLIMITED",
                    "new MathContext(2)", "new MathContext(3, RoundingMode.FLOOR)", "new MathContext(1, RoundingMode.UP)"],
}
NUMBER = "; ".join(f"{kind} {kind}Value()" for kind in ("byte", "short", "int", "long", "float", "double"))
NUMBER += "; int hashCode(); String toString()"
EXACT = "; ".join(f"{kind} {kind}ValueExact()" for kind in ("byte", "short", "int", "long"))


def statics(owner, groups, **options):
    """`groups` maps parameters to the names of the methods that take them, and None to the names of constants."""
    signatures = [f"static def {name}" + ("" if parameters is None else f"({parameters})")
                  for parameters, names in groups.items() for name in names.split()]
    return calls(owner, ";".join(signatures), NUMBER_POOLS, **options)


def methods(owner, groups, **options):
    signatures = [f"def{'[]' if 'And' in name or 'Array' in name else ''} {name}({parameters})"
                  for parameters, names in groups.items() for name in names.split()]
    return calls(owner, ";".join(signatures), NUMBER_POOLS, **options)


def mathematics():
    exact = {None: "E PI", "double": "abs ceil floor nextDown nextUp rint round signum sqrt toDegrees toRadians ulp",
             "double,double": "IEEEremainder max min nextAfter", "double,int": "scalb"}
    for owner, each in (("Math", 15), ("StrictMath", 3)):
        yield from statics(owner, exact, each=each)
        yield f"double r = {owner}.random(); return [r >= 0 && r < 1, {owner}.copySign(2, -0.0), {owner}.copySign(-2, 1)]"
    # Java lets these be off in the last digit.
    rough = {"double": "acos asin atan cbrt cos cosh exp expm1 log log10 log1p sin sinh tan tanh", "double,double": "atan2 hypot pow"}
    for snippet in statics("Math", rough, each=10):
        yield snippet.replace("return ", "return (float) ")
    yield "[Math.pow(1, Double.NaN), Math.pow(2, 10), Math.cbrt(27), Math.log10(1000), Math.hypot(3, 4)]"


def boxes():
    for owner, kind in (("Byte", "byte"), ("Short", "short"), ("Integer", "int"), ("Long", "long")):
        parse = f"parse{kind.title()}"
        yield from statics(owner, {None: "BYTES SIZE MAX_VALUE MIN_VALUE", kind: "hashCode toString valueOf",
                                   f"{kind},{kind}": "compare", "String,radix": f"{parse} valueOf"})
        yield from statics(owner, {"String": f"{parse} decode"}, each=20)
        if kind != "long":
            yield from statics(owner, {kind: "toUnsignedLong" + (" toUnsignedInt" if kind != "int" else "")})
        if kind in ("int", "long"):
            unsigned = f"parseUnsigned{kind.title()}"
            yield from statics(owner, {
                kind: """bitCount highestOneBit lowestOneBit numberOfLeadingZeros numberOfTrailingZeros reverse reverseBytes
                    signum toBinaryString toHexString toOctalString toUnsignedString""",
                f"{kind},{kind}": "compareUnsigned divideUnsigned remainderUnsigned max min" + (" sum" if kind == "long" else ""),
                f"{kind},radix": "toString toUnsignedString", "String": unsigned, "String,radix": unsigned})
            yield from statics(owner, {f"{kind},int": "rotateLeft rotateRight"})
    yield from statics("Short", {"short": "reverseBytes"})
    for owner, bits in (("Float", "Int"), ("Double", "Long")):
        kind = owner.lower()
        yield from statics(owner, {
            None: "BYTES SIZE MAX_VALUE MIN_VALUE MIN_NORMAL MAX_EXPONENT MIN_EXPONENT NaN NEGATIVE_INFINITY POSITIVE_INFINITY",
            kind: f"hashCode isFinite isInfinite isNaN toHexString toString valueOf {kind}To{bits}Bits {kind}ToRaw{bits}Bits",
            f"{kind},{kind}": "compare max min sum", bits.lower(): f"{bits.lower()}BitsTo{owner}"}, each=9)
        yield from statics(owner, {"real": f"parse{owner}"}, each=18)
    for owner in ("Byte", "Short", "Integer", "Long", "Float", "Double"):
        kind = "int" if owner == "Integer" else owner.lower()
        values = [f"{owner}.valueOf({value})" for value in NUMBER_POOLS[kind]]
        more = "; boolean isNaN(); boolean isInfinite()" if kind in ("float", "double") else ""
        yield from calls(owner, f"{NUMBER}; int compareTo(Same){more}", {owner: values, "Same": values}, each=4, misfits=0)
    yield from statics("Boolean", {None: "TRUE FALSE", "boolean": "hashCode toString valueOf", "truth": "parseBoolean",
                                   "boolean,boolean": "compare logicalAnd logicalOr logicalXor"})
    yield "[Boolean.TRUE.booleanValue(), Boolean.FALSE.compareTo(true)]"


def big_numbers():
    for owner in ("BigDecimal", "BigInteger"):
        yield from calls(owner, f"{NUMBER}; {EXACT}; (String)", NUMBER_POOLS, each=11)
        yield from statics(owner, {None: "ZERO ONE TEN", "double" if owner == "BigDecimal" else "long": "valueOf"}, each=15)
    yield from calls("BigDecimal", "(real); (real,MathContext)", NUMBER_POOLS, each=18)
    arithmetic = "add subtract multiply divide remainder divideAndRemainder"
    yield from methods("BigDecimal", {
        "": """abs negate plus precision scale signum stripTrailingZeros toBigInteger toBigIntegerExact toEngineeringString
            toPlainString ulp""",
        "MathContext": "abs negate plus round", "BigDecimal": f"{arithmetic} divideToIntegralValue compareTo equals max min",
        "BigDecimal,MathContext": f"{arithmetic} divideToIntegralValue", "small,MathContext": "pow",
        "small": "movePointLeft movePointRight pow scaleByPowerOfTen setScale", "small,RoundingMode": "setScale"}, each=14)
    yield from calls("BigInteger", "(String,radix)", NUMBER_POOLS, each=14)
    yield from methods("BigInteger", {
        "": "abs negate not signum bitCount bitLength getLowestSetBit toByteArray", "radix": "toString",
        "BigInteger": f"{arithmetic} and andNot or xor gcd max min mod modInverse compareTo equals",
        "small": "clearBit flipBit setBit testBit pow shiftLeft shiftRight", "BigInteger,BigInteger": "modPow"}, each=11)
    yield from calls("MathContext", """(small); (small,RoundingMode); int getPrecision(); def getRoundingMode()
        boolean equals(MathContext)""", NUMBER_POOLS)
    for mode in MODES:
        yield f"List l = []; for (def s : ['2.5', '-2.5', '3.5', '2.51', '-0.4']) l.add(new BigDecimal(s).setScale(0, {mode})); return l"
    yield "[items(RoundingMode.values()), RoundingMode.valueOf('UP'), d(BigDecimal.ONE) instanceof Number]"
    yield "def l = [BigDecimal.TEN, new BigDecimal('1.0'), BigDecimal.ONE]; l.sort(null); return [l, new HashSet(l).size()]"


def snippets():
    return [*mathematics(), *boxes(), *big_numbers()]


def steps():
    yield from batched(snippets())
    docs = [{"u": 5, "b": 123456789012345678901234567890}, {"u": 18446744073709551615, "b": -(2**64)}]
    yield from indexed("script_numbers", docs, {"u": {"type": "unsigned_long"}, "b": {"type": "double"}})
    for source in ["doc['u'].value", "doc['u'].value.add(BigInteger.ONE).toString()", "doc['u'].value.doubleValue()",
                   "new BigDecimal('2.50')", "params._source.b.negate()",
                   "new BigDecimal('' + params._source.u).movePointLeft(1).doubleValue()"]:
        yield Step("POST", "/script_numbers/_search", {"script_fields": {"x": {"script": source}}},
                   lambda reply: [hit["fields"]["x"] for hit in reply["hits"]["hits"]])
    by_script = {"_script": {"type": "number", "order": "desc", "script": "doc['u'].value.doubleValue()"}}
    yield Step("POST", "/script_numbers/_search", {"sort": by_script, "aggs": {"s": {"sum": {"script": "doc['u'].value"}}}},
               lambda reply: [[hit["sort"] for hit in reply["hits"]["hits"]], reply["aggregations"]])
    source = "ctx._source.b = ctx._source.b.add(BigInteger.ONE); ctx._source.price = new BigDecimal('19.99').movePointLeft(1)"
    yield Step("POST", "/script_numbers/_update/0?_source", {"script": source}, lambda reply: reply["get"]["_source"])
