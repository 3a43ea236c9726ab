# ruff: noqa: SIM905
"""`String.format`, `MessageFormat`, and the number formats of `java.text`."""

import random

from reference._calls import POOLS, batched, calls

WHOLE = ["0", "42", "-7", "1234567", "Long.MIN_VALUE", "(byte) -1", "(short) -2", "new BigInteger('-12345678901234567890')"]
REAL = ["0.0", "-0.0", "0.5", "1.005", "2.5", "-1234567.891", "0.000123456", "1e21", "0.1f", "999.9996", "Double.NaN",
        "Double.NEGATIVE_INFINITY", "new BigDecimal('-2.345')", "new BigDecimal('1E+7')", "0.15", "0.045"]
OTHER = ["'a한'", "'Straße'", "true", "null", "(char) 'x'", "[1, 2]", "65"]
LOCALES = [f"Locale.{name}" for name in ("ROOT", "US", "GERMANY", "FRANCE", "KOREA", "JAPAN", "UK", "ITALY")]
LOCALES += [f"Locale.forLanguageTag('{tag}')" for tag in ("de-CH", "pt-BR", "sv-SE", "ru-RU", "ar-EG", "en-IN", "es")]
PATTERNS = [f"'{text}'" for text in """# 0.00 #,##0.00 #.## 000 #,###.# .00 #. 0.0% #‰ 0.00E0 ##0.##E00 00.#E0 $#,##0;(#) ¤#,##0.00
    ¤¤0 #,####원 0.0;-0.0 #.#.# 0# 0.#0 #,""".split()] + ["''", "\"'#'0''\""]
FORMATS = [*(f"new DecimalFormat({pattern})" for pattern in PATTERNS[:18]), "new DecimalFormat()"]
NUMERALS = [f"'{text}'" for text in "1 -0 1,234.5 1.234,5 12% $5 (3) 1E3 1.50x x .5 9223372036854775808 NaN -∞ 1,,2".split()]
FORMAT_POOLS = POOLS | {"int": ["0", "1", "2", "5", "-1", "200"], "pattern": PATTERNS, "Locale": LOCALES,
                        "String": ["''", "'<'", "'a-%'"], "RoundingMode": ["RoundingMode.UP", "RoundingMode.HALF_DOWN"],
                        "DecimalFormatSymbols": [f"new DecimalFormatSymbols({locale})" for locale in LOCALES[:5]],
                        "Currency": [f"Currency.getInstance('{code}')" for code in ("USD", "EUR", "KRW", "CHF")]}
FUNCTIONS = """def shown(def f) { return [f.format(-1234.565), f.format(0.5), f.format(7L)] }
    def signs(def s) { return shown(new DecimalFormat('¤#,##0.0%', s)) + ' ' + shown(new DecimalFormat('#,##0.0‰', s)) }"""
MESSAGES = ["{0} of {1}", "it''s '{0}' {2}", "{1,number,#.0} {1,number,percent}", "{1,number,integer}", "{0", "{x}", "{5}",
            "{1,choice,0#none|1#one|1<{1} many}", "{0,number}"]


def specifier(rng, conversions):
    flags = "".join(rng.sample("-#+ 0,(", rng.choice([0, 0, 0, 1, 1, 2])))
    width = rng.choice(["", "3", "14"] if not set(flags) & set("-0") else ["9", "14"])
    precision = rng.choice(["", ".0", ".1", ".2", ".12"]) if conversions[0] in "fs" else ""
    return f"%{flags}{width}{precision}{rng.choice(conversions)}"


def printed():
    rng = random.Random(1)
    for conversions, values, count in (("ddxXo", WHOLE, 100), ("fffeEgGa", REAL, 260), ("ssSbBc", OTHER + WHOLE[:3], 80)):
        for _ in range(count):
            locale = f"{rng.choice(LOCALES)}, " if rng.random() < 0.25 else ""
            value = rng.choice(values if rng.random() < 0.95 else OTHER + REAL)
            yield f"String.format({locale}'{specifier(rng, conversions)}', new def[] {{{value}}})"
    for text in ["%2$s %1$s %<s %s", "%s %s %s", "100%", "%%%n%5%", "%q", "%0$s", "%--3s", "%-s", "%.2d", "%<s", "%h %H", "%.f"]:
        yield f"String.format('{text}', new def[] {{'a', 2}})"
    for message in MESSAGES:
        for number in ("1", "12345.678"):
            yield f"MessageFormat.format(\"{message}\", new Object[] {{'a', {number}, null}})"


def accessors(properties):
    return ";".join(f"{kind} {'is' if kind == 'boolean' else 'get'}{name}(); void set{name}({kind})"
                    for kind, names in properties.items() for name in names.split())


def after_setters(snippets, view):
    """Shows the effect of a setter by what the receiver then prints."""
    return (each.removesuffix("r") + f"{view}(r)" if each.endswith("return r") else each for each in snippets)


def number_formats():
    rng = random.Random(2)
    for pattern in PATTERNS:
        for value in rng.sample(WHOLE + REAL, 8):
            yield f"new DecimalFormat({pattern}).format({value})"
        yield f"new DecimalFormat({pattern}).toPattern()"
    for style in ("", "Number", "Integer", "Percent", "Currency"):
        for locale in ["", *(LOCALES if style != "Number" else LOCALES[:2])]:
            yield f"shown(NumberFormat.get{style}Instance({locale}))"
        yield from (f"NumberFormat.get{style}Instance().parse({text})" for text in NUMERALS)
    yield from (f"NumberFormat.getInstance(Locale.GERMANY).parseObject({text})" for text in NUMERALS)
    yield from (f"def f = new DecimalFormat('0%'); f.setParseBigDecimal(true); return f.parse({text})" for text in NUMERALS[4:6])
    yield from calls("DecimalFormat", "(pattern,DecimalFormatSymbols); def clone()", FORMAT_POOLS, receivers=FORMATS, each=9,
                     shown={"DecimalFormat": "shown({})", "def": "shown({})"})
    members = accessors({
        "int": "MaximumFractionDigits MaximumIntegerDigits MinimumFractionDigits MinimumIntegerDigits GroupingSize Multiplier",
        "String": "NegativePrefix NegativeSuffix PositivePrefix PositiveSuffix", "RoundingMode": "RoundingMode",
        "boolean": "GroupingUsed ParseIntegerOnly ParseBigDecimal DecimalSeparatorAlwaysShown",
        "DecimalFormatSymbols": "DecimalFormatSymbols"})
    yield from after_setters(calls("DecimalFormat", f"{members}; void applyPattern(pattern)", FORMAT_POOLS, receivers=FORMATS,
                                   shown={"DecimalFormatSymbols": "signs({})"}, misfits=0), "shown")
    members = accessors({"char": "DecimalSeparator GroupingSeparator MinusSign MonetaryDecimalSeparator Percent PerMill ZeroDigit",
                         "String": "CurrencySymbol ExponentSeparator Infinity NaN"})
    members += """; String getInternationalCurrencySymbol(); (); static DecimalFormatSymbols getInstance()
        static DecimalFormatSymbols getInstance(Locale)"""
    yield from after_setters(calls("DecimalFormatSymbols", members, FORMAT_POOLS, each=4, misfits=0,
                                   shown={"DecimalFormatSymbols": "signs({})"}), "signs")


def currencies():
    yield from calls("Currency", """String getCurrencyCode(); int getDefaultFractionDigits(); int getNumericCode()
        String getSymbol(); String getSymbol(Locale); String getDisplayName(); String getDisplayName(Locale)
        boolean equals(Currency)""", FORMAT_POOLS | {"Locale": LOCALES[1:8]}, each=8)
    yield from (f"Currency.getInstance({code})" for code in ("'usd'", "'ZZZ'", "''", "'JPY'"))
    for locale in LOCALES[1:5]:
        yield f"NumberFormat.getCurrencyInstance({locale}).getCurrency()"
        for currency in FORMAT_POOLS["Currency"]:
            yield f"def f = NumberFormat.getCurrencyInstance({locale}); f.setCurrency({currency}); return shown(f)"
    yield "def s = new DecimalFormatSymbols(Locale.US); s.setCurrency(Currency.getInstance('EUR')); return [s.getCurrency(), signs(s)]"


def snippets():
    return [*printed(), *number_formats(), *currencies()]


def steps():
    return batched(snippets(), FUNCTIONS)
