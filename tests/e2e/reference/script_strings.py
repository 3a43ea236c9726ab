# ruff: noqa: SIM905
"""`String`, `StringBuilder`, `Character` and the small classes of text."""

from reference._calls import POOLS, batched, calls
from scenario import Step, indexed

TEXTS = ["''", "'a'", "'abcabc'", "'Hello, World'", "' a b '", "'한글 한'", "'a😀b😀'", "'Straße İ ΟΔΟΣ'", "'a,b,,c,,'"]
PARTS = ["''", "'a'", "'bc'", "','", "'한'", "'😀'", "'B'", "' '", "'😀'.substring(1)", "'HELLO, world'"]
CODES = ["0", "9", "31", "32", "36", "45", "55", "65", "95", "122", "133", "160", "170", "173", "189", "223", "304", "453",
         "769", "1488", "1635", "8199", "8232", "8551", "8364", "19977", "54620", "55357", "56832", "65313", "128512",
         "66560", "888", "-1", "1114112", "(char) '('"]
UNITS = [*POOLS["char"], "(char) 223", "(char) 304", "(char) 453", "(char) 55357", "(char) 56832"]
TEXT_POOLS = POOLS | {
    "int": ["0", "0", "1", "1", "2", "2", "3", "4", "-1", "100"],
    "String": PARTS,
    "CharSequence": [*PARTS, "new StringBuilder('ab')"],
    "Locale": ["Locale.ROOT", "Locale.US", "new Locale('tr')", "new Locale('el')", "new Locale('lt')"],
    "char[]": ["'abcdef'.toCharArray()", "'a😀b'.toCharArray()", "new char[9]"],
    "byte[]": ["new byte[0]", "new byte[] {1}", "new byte[] {-5, -1}", "new byte[] {-1, -2, 62}", "new byte[70]"],
    "Iterable": ["[]", "['a']", "['a', null, '한']", "new HashSet(['b', 'a'])"],
    "Normalizer.Form": [f"Normalizer.Form.{form}" for form in ("NFC", "NFD", "NFKC", "NFKD")],
    "UUID": ["new UUID(0, 0)", "new UUID(-1, 5)", "UUID.fromString('c232ab00-9414-11ec-b3c8-9f6bdeced846')"],
}
SHOWN = {"IntStream": "items({}.toArray())"}
READERS = """char charAt(int); IntStream chars(); IntStream codePoints(); int length(); CharSequence subSequence(int,int)
    String toString(); int codePointAt(int); int codePointBefore(int); int codePointCount(int,int); int indexOf(String)
    int indexOf(String,int); int lastIndexOf(String); int lastIndexOf(String,int); int offsetByCodePoints(int,int)
    String substring(int); String substring(int,int); void getChars(int,int,char[],int)"""
STRING = """(); int compareTo(String); int compareToIgnoreCase(String); String concat(String); int hashCode()
    boolean contains(CharSequence); boolean contentEquals(CharSequence); static String copyValueOf(char[])
    static String copyValueOf(char[],int,int); String encodeBase64(); String[] splitOnToken(String); boolean isEmpty()
    String[] splitOnToken(String,int); boolean endsWith(String); boolean equalsIgnoreCase(String); String trim()
    static String join(CharSequence,Iterable); boolean regionMatches(boolean,int,String,int,int); char[] toCharArray()
    boolean regionMatches(int,String,int,int); String replace(CharSequence,CharSequence); boolean startsWith(String)
    boolean startsWith(String,int); String toLowerCase(); String toLowerCase(Locale); String toUpperCase()
    String toUpperCase(Locale); static String valueOf(def)"""
BUILDER = """(); (CharSequence); def append(def); def append(CharSequence,int,int); def appendCodePoint(int); def reverse()
    def delete(int,int); def deleteCharAt(int); def insert(int,def); def replace(int,int,String); void setLength(int)
    void setCharAt(int,char)"""
TESTS = """Alphabetic BmpCodePoint Defined Digit IdentifierIgnorable Ideographic ISOControl JavaIdentifierPart Letter
    JavaIdentifierStart LetterOrDigit LowerCase Mirrored SpaceChar SupplementaryCodePoint TitleCase UnicodeIdentifierPart
    UnicodeIdentifierStart UpperCase ValidCodePoint Whitespace""".split()
OF_CODES = [*(f"is{test}" for test in TESTS), "charCount", "getNumericValue", "getType", "getDirectionality"]
CHARACTER = """int compare(char,char); int hashCode(char); char highSurrogate(code); char lowSurrogate(code)
    boolean isHighSurrogate(char); boolean isSurrogate(char); boolean isSurrogatePair(char,char); char reverseBytes(char)
    char[] toChars(code); int toChars(code,char[],int); int toCodePoint(char,char); char toLowerCase(char)
    String toString(char); char toTitleCase(char); char toUpperCase(char); Character valueOf(char); int digit(code,radix)
    char forDigit(radix,radix); int codePointAt(CharSequence,int); int codePointBefore(CharSequence,int)
    int codePointCount(CharSequence,int,int); int offsetByCodePoints(CharSequence,int,int)"""
CONSTANTS = """BYTES SIZE MIN_RADIX MAX_RADIX MIN_CODE_POINT MAX_CODE_POINT MIN_SUPPLEMENTARY_CODE_POINT MIN_VALUE MAX_VALUE
    MIN_SURROGATE MAX_SURROGATE MIN_HIGH_SURROGATE MAX_HIGH_SURROGATE MIN_LOW_SURROGATE MAX_LOW_SURROGATE UNASSIGNED
    UPPERCASE_LETTER LOWERCASE_LETTER TITLECASE_LETTER MODIFIER_LETTER OTHER_LETTER NON_SPACING_MARK ENCLOSING_MARK
    COMBINING_SPACING_MARK DECIMAL_DIGIT_NUMBER LETTER_NUMBER OTHER_NUMBER SPACE_SEPARATOR LINE_SEPARATOR CONTROL FORMAT
    PARAGRAPH_SEPARATOR PRIVATE_USE SURROGATE DASH_PUNCTUATION START_PUNCTUATION END_PUNCTUATION CONNECTOR_PUNCTUATION
    OTHER_PUNCTUATION MATH_SYMBOL CURRENCY_SYMBOL MODIFIER_SYMBOL OTHER_SYMBOL INITIAL_QUOTE_PUNCTUATION
    FINAL_QUOTE_PUNCTUATION""".split()
DIRECTIONS = """UNDEFINED LEFT_TO_RIGHT RIGHT_TO_LEFT RIGHT_TO_LEFT_ARABIC EUROPEAN_NUMBER EUROPEAN_NUMBER_SEPARATOR
    EUROPEAN_NUMBER_TERMINATOR ARABIC_NUMBER COMMON_NUMBER_SEPARATOR NONSPACING_MARK BOUNDARY_NEUTRAL PARAGRAPH_SEPARATOR
    SEGMENT_SEPARATOR WHITESPACE OTHER_NEUTRALS LEFT_TO_RIGHT_EMBEDDING LEFT_TO_RIGHT_OVERRIDE RIGHT_TO_LEFT_EMBEDDING
    RIGHT_TO_LEFT_OVERRIDE POP_DIRECTIONAL_FORMAT""".split()
BASE64 = ["''", "'YQ=='", "'YQ'", "'YQ='", "'7ZWc'", "'-_8='", "'+/8='", "'Y Q'", "'Y'", "'YR=='", "'YQ==YQ=='", "'/w'"]
# Half a surrogate pair does not survive JSON, so it is shown by its number.
FUNCTIONS = ("String units(String s) { String out = ''; for (char c : s.toCharArray()) "
             "{ out += c < 55296 || c > 57343 ? '' + c : '<' + (int) c + '>' } return out }")


def spelled(snippet):
    before, _, result = snippet.rpartition("return ")
    return f"{before}return units(t({result}))"


def texts():
    yield from calls("String", f"{READERS};{STRING}", TEXT_POOLS, receivers=TEXTS, each=12, shown=SHOWN)
    for owner, each in (("StringBuilder", 8), ("StringBuffer", 2)):
        builders = [f"new {owner}({text})" for text in TEXTS]
        yield from calls(owner, f"{READERS};{BUILDER}", TEXT_POOLS, receivers=builders, each=each, shown=SHOWN, mutable=True)
    yield "char[] a = new char[4]; 'a한😀'.getChars(1, 4, a, 1); return items(a)"
    yield "String s = '😀'; return (s.substring(0, 1) + s.substring(1)).equals(s)"
    yield "String s = ''; for (char c : 'a😀'.toCharArray()) { s += c } return s.codePointAt(1)"
    yield "def b = new StringBuilder('a'); String s = b.toString(); b.append(b).append(1.0f).append(null); return s + b"
    yield "[new StringBuilder('a').equals(new StringBuilder('a')), d(new StringBuilder()) instanceof CharSequence]"
    yield "'😀'.substring(1).encodeBase64()"
    yield from (f"{text}.decodeBase64()" for text in BASE64)


def characters():
    for name in OF_CODES:
        yield f"List l = []; for (int c : new int[] {{{', '.join(CODES)}}}) l.add(Character.{name}(c)); return l"
    pools = TEXT_POOLS | {"code": CODES, "char": UNITS, "radix": ["1", "2", "10", "11", "16", "36", "37", "-1"],
                          "CharSequence": TEXTS}
    yield from calls("Character", ";".join(f"static {each.strip()}" for each in CHARACTER.replace("\n", ";").split(";")),
                     pools, each=11)
    yield from calls("Character", "char charValue(); int compareTo(char)", pools,
                     receivers=[f"Character.valueOf({unit})" for unit in UNITS], misfits=0)
    yield f"[{', '.join(f'(int) Character.{name}' for name in CONSTANTS)}]"
    yield f"[{', '.join(f'Character.DIRECTIONALITY_{name}' for name in DIRECTIONS)}]"


def small_classes():
    accented = TEXT_POOLS | {"CharSequence": ["'é한ﬁ①'", "'e\u0301\u1112\u1161'", "'a'", "'q\u0307\u0323'"]}
    yield from calls("Normalizer", "static String normalize(CharSequence,Normalizer.Form);"
                     "static boolean isNormalized(CharSequence,Normalizer.Form)", accented, each=16)
    yield "[items(Normalizer.Form.values()), Normalizer.Form.valueOf('NFKD').ordinal()]"
    for style in ("", "Url", "Mime"):
        encoder = f"Base64.get{style}Encoder()"
        yield from calls("Base64.Encoder", "String encodeToString(byte[])", TEXT_POOLS, each=10,
                         receivers=[encoder, f"{encoder}.withoutPadding()"])
        yield from (f"items(Base64.get{style}Decoder().decode({text}))" for text in BASE64)
    tokenizers = ["new StringTokenizer(' a  b ')", "new StringTokenizer('a,한,,b', ',한')", "new StringTokenizer('')",
                  "new StringTokenizer(',a;b', ',;', true)"]
    yield from calls("StringTokenizer", """int countTokens(); boolean hasMoreTokens(); boolean hasMoreElements()
        String nextToken(); String nextToken(String); def nextElement()""", TEXT_POOLS, receivers=tokenizers)
    names = TEXT_POOLS | {"String": ["'1-2-3-4-5'", "'C232AB00-9414-11EC-B3C8-9F6BDECED846'", "'1-2-3'", "'g-1-1-1-1'"]}
    yield from calls("UUID", """(long,long); int compareTo(UUID); static UUID fromString(String); int hashCode()
        long getLeastSignificantBits(); long getMostSignificantBits(); static UUID nameUUIDFromBytes(byte[]); int variant()
        int version(); int clockSequence(); long node(); long timestamp(); boolean equals(UUID)""", names)
    yield "UUID id = UUID.randomUUID(); return [id.version(), id.variant(), id.toString().length()]"


def snippets():
    return map(spelled, [*texts(), *characters(), *small_classes()])


def steps():
    yield from batched(snippets(), FUNCTIONS)
    yield from indexed("script_strings", [{"texts": ["", "abc", "한😀"]}])
    source = "List l = []; for (String s : ctx._source.texts) { l.add(s.sha1()); l.add(s.sha256()) } ctx._source.texts = l"
    yield Step("POST", "/script_strings/_update/0?_source", {"script": source}, lambda reply: reply["get"]["_source"])
