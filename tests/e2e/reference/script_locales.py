"""`Locale`, and what all enums have."""

from reference._calls import batched, calls

CONSTANTS = """ROOT ENGLISH US UK CANADA CANADA_FRENCH FRENCH FRANCE GERMAN GERMANY ITALIAN ITALY JAPANESE JAPAN KOREAN KOREA
    CHINESE CHINA PRC SIMPLIFIED_CHINESE TAIWAN TRADITIONAL_CHINESE"""
POOLS = {
    "language": ["'en'", "'KO'", "''", "'xx'"], "country": ["'us'", "'KR'", "''"], "variant": ["''", "'POSIX'", "'a_b'"],
    "tag": ["'en-US'", "'zh-Hant-TW'", "'de-CH-1996'", "'und'", "''", "'en_US'", "'sr-latn'"],
    "Locale": ["Locale.US", "Locale.KOREA", "Locale.GERMAN", "new Locale('fr', 'CA', 'POSIX')", "Locale.forLanguageTag('zh-Hans-CN')"],
}


def snippets():
    yield from (f"Locale.{name}" for name in CONSTANTS.split())
    yield from calls("Locale", """
        (language); (language,country); (language,country,variant); static Locale forLanguageTag(tag); String getLanguage()
        String getCountry(); String getVariant(); String getScript(); String toLanguageTag(); String getDisplayLanguage()
        String getDisplayLanguage(Locale); String getDisplayCountry(); String getDisplayCountry(Locale)
        boolean equals(Locale)""", POOLS, each=10)
    yield "Locale.getDefault().getLanguage()"
    for constant in ("RoundingMode.HALF_UP", "DayOfWeek.FRIDAY"):
        yield f"def e = {constant}; return [e.name(), e.ordinal(), e.toString(), e.compareTo(e)]"


def steps():
    return batched(snippets())
