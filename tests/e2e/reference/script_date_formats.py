"""`DateTimeFormatter` and its builder in scripts: each letter, in several locales, printed and read."""

from reference._calls import batched, calls
from reference._dates import POOLS, each

FUNCTIONS = """
String shown(TemporalAccessor a) {
  String s = '';
  for (def f : ChronoField.values()) if (a.isSupported(f)) s += f.ordinal() + '=' + a.getLong(f) + ' ';
  return s + a.query(TemporalQueries.zoneId())
}
String read(DateTimeFormatter f, String text) {
  TemporalAccessor a = f.parse(text);
  def day = a.query(TemporalQueries.localDate());
  def time = a.query(TemporalQueries.localTime());
  return day == null && time == null ? shown(a) : day + ' ' + time + ' ' + a.query(TemporalQueries.zone())
}
String both(DateTimeFormatter f, def date) { String text = f.format(date); return text + ' ' + read(f, text) }
TemporalQuery q(TemporalQuery query) { return query }
DateTimeFormatter p(String letters) { return DateTimeFormatter.ofPattern(letters) }
"""
CONSTANTS = each("DateTimeFormatter.{}", "BASIC_ISO_DATE RFC_1123_DATE_TIME") + each(
    "DateTimeFormatter.ISO_{}",
    """DATE DATE_TIME INSTANT LOCAL_DATE LOCAL_DATE_TIME LOCAL_TIME OFFSET_DATE OFFSET_DATE_TIME OFFSET_TIME ORDINAL_DATE TIME
    WEEK_DATE ZONED_DATE_TIME""",
)
NAMES = ["G GGGG", "QQQ QQQQ", "MMM MMMM MMMMM LLL LLLL", "E EEEE EEEEE ccc cccc", "a h", "YYYY-ww-e W c"]
READ = {
    "yyyy-MM-dd": "2023-02-30|2023-02-32|2023-13-01|0000-01-01|2024-3-05|+12345-01-01|2024-03-05 ",
    "yyyyMMddHHmmssSSS": "20240305140000123|2024030514000012",
    "d/M/yy": "5/3/24|05/03/99|5/3/2024",
    "yyyy-MM-dd HH:mm": "2024-03-05 24:00|2024-03-05 24:01|2024-03-05 7:00",
    "yyyy-MM-dd hh:mm": "2024-03-05 02:03",
    "h:mm a": "12:00 AM|12:00 PM|0:30 AM|13:00 PM|1:00 pm",
    "HH:mm a": "02:03 PM|14:03 PM",
    "EEE, d MMM yyyy": "Tue, 5 Mar 2024|Wed, 5 Mar 2024|Tuesday, 5 March 2024|tue, 5 mar 2024",
    "YYYY-ww-e": "2024-01-1|2021-53-1|2022-53-7",
    "YYYY-MM-dd": "2024-12-30",
    "yyyy-DDD": "2024-366|2023-366",
    "yyyy-MM[-dd[ HH]]": "2024-03|2024-03-05|2024-03-05 14|2024-03-5",
    "MMM ppd": "Mar  5|Mar 15|Mar 5",
    "HH:mm X": "14:00 Z|14:00 +09|14:00 +0930|14:00 +09:30",
    "HH:mm XXX": "14:00 +0900|14:00 -00:00|14:00 +25:00",
    "HH:mm Z": "14:00 +0000|14:00 Z",
    "HH:mm O": "14:00 GMT|14:00 GMT+9|14:00 GMT-3:30|14:00 UTC",
    "HH:mm VV": "14:00 Asia/Seoul|14:00 UTC+09:00|14:00 +09:00|14:00 KST",
    "HH:mm z": "14:00 KST|14:00 EST|14:00 PDT|14:00 CET|14:00 JST|14:00 UTC|14:00 GMT+09:00|14:00 Asia/Seoul|14:00 XYZ",
    "HH:mm zzzz": "14:00 Korean Standard Time|14:00 Pacific Daylight Time",
    "h B": "3 in the afternoon|11 at night|12 noon",
}
BUILT = """appendValue(ChronoField.YEAR) | appendValue(ChronoField.DAY_OF_YEAR, 4) | appendValue(ChronoField.YEAR, 2)
    | appendValue(ChronoField.YEAR, 2, 6, SignStyle.ALWAYS) | appendValue(ChronoField.YEAR, 2, 6, SignStyle.EXCEEDS_PAD)
    | appendValue(ChronoField.OFFSET_SECONDS, 1, 6, SignStyle.NEVER) | appendValue(ChronoField.YEAR, 0)
    | appendValue(ChronoField.OFFSET_SECONDS, 1, 6, SignStyle.NOT_NEGATIVE)
    | appendValue(ChronoField.INSTANT_SECONDS, 1, 19, SignStyle.NORMAL).appendValue(ChronoField.MILLI_OF_SECOND, 3)
    | appendValueReduced(ChronoField.YEAR, 2, 2, 1950) | appendValueReduced(ChronoField.YEAR, 2, 4, 2000)
    | appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true) | appendFraction(ChronoField.MINUTE_OF_HOUR, 2, 4, false)
    | appendFraction(ChronoField.DAY_OF_MONTH, 0, 9, true) | appendText(ChronoField.MONTH_OF_YEAR) | appendText(ChronoField.YEAR)
    | appendText(ChronoField.DAY_OF_WEEK, TextStyle.SHORT) | appendInstant() | appendInstant(4) | appendInstant(-1)
    | appendOffsetId() | appendOffset('+HHMM', 'UTC') | appendOffset('+H:mm', 'z') | appendOffset('x', 'Z')
    | appendLocalizedOffset(TextStyle.FULL) | appendLocalizedOffset(TextStyle.NARROW) | appendZoneId() | appendZoneRegionId()
    | appendZoneOrOffsetId() | appendZoneText(TextStyle.FULL) | appendLocalized(FormatStyle.MEDIUM, null)
    | append(DateTimeFormatter.ISO_LOCAL_DATE).appendLiteral(' at ').appendOptional(DateTimeFormatter.ISO_LOCAL_TIME)
    | appendPattern('yyyy').optionalStart().appendPattern('-MM').optionalEnd().parseDefaulting(ChronoField.DAY_OF_MONTH, 1)
    | optionalEnd() | padNext(5).appendPattern('d') | padNext(3, (char) '_').appendPattern('yyyy') | padNext(0)"""
MODES = """parseCaseInsensitive() | parseCaseInsensitive().parseCaseSensitive() | parseLenient() | parseLenient().parseStrict()"""


def snippets():
    zoned = POOLS["ZonedDateTime"]
    for n, constant in enumerate(CONSTANTS):
        yield from (f"both({constant}, {value})" for value in (zoned[n % 7], zoned[(n + 3) % 7], POOLS["Temporal"][n]))
    for n, letter in enumerate("GuyYQqMLwWFDdgecEaHkKhmsSAnNzvOXxZ"):
        yield from (
            f"p('{letter * count}').format({zoned[(n + count) % 7]})"
            for count in range(1, 6)
            if (letter, count) != ("c", 2)
        )
    yield from (
        f'p("{letters}").format({zoned[0]})'
        for letters in ("VV", "'at' h 'o''clock'", "''", "'a", "]", "{", "b", "ppH")
    )
    for n, locale in enumerate(POOLS["Locale"]):
        yield from (
            f"p('{letters}').withLocale({locale}).format({zoned[n % 7]})"
            for letters in NAMES
            if "ROOT" not in locale or "w" not in letters
        )
        yield f"both(DateTimeFormatter.ofPattern('EEEE d MMMM yyyy h:mm a', {locale}), {zoned[n % 7]})"
    for locale in each("Locale.{}", "US GERMANY KOREA CHINA"):
        yield from (
            f"p('B BBBB').withLocale({locale}).format(LocalTime.of({time}))"
            for time in ("9, 0", "12, 0", "12, 30", "19, 0", "22, 0")
        )
    for letters, texts in READ.items():
        yield from (f"read(p('{letters}'), '{text}')" for text in texts.split("|"))
    for style in each("ResolverStyle.{}", "STRICT SMART LENIENT"):
        for letters, text in (
            ("uuuu-MM-dd", "2023-02-30"),
            ("uuuu-MM-dd HH", "2023-14-35 25"),
            ("yyyy-MM-dd", "2023-02-01"),
        ):
            yield f"read(p('{letters}').withResolverStyle({style}), '{text}')"
    for steps_ in BUILT.split("|"):
        yield from (
            f"both(new DateTimeFormatterBuilder().{steps_.strip()}.toFormatter(), {value})"
            for value in (zoned[0], zoned[5])
        )
    for mode in MODES.split("|"):
        built = f"new DateTimeFormatterBuilder().{mode.strip()}.appendPattern('dd MMM yyyy').toFormatter(Locale.US)"
        yield from (f"read({built}, '{text}')" for text in ("05 MAR 2024", "5 March 2024"))
    for owner in (
        "LocalDate",
        "LocalTime",
        "LocalDateTime",
        "ZonedDateTime",
        "OffsetDateTime",
        "OffsetTime",
        "Year",
        "YearMonth",
        "MonthDay",
    ):
        yield f"{owner}.parse('2024-03-05 01:00 +0900', p('yyyy-MM-dd HH:mm Z'))"
        yield f"{owner}.parse('2024-03-05', p('yyyy-MM-dd').withZone(ZoneId.of('Asia/Seoul')))"
    for zone in POOLS["ZoneId"]:
        yield f"p('HH z zzzz VV').withZone({zone}).format(Instant.ofEpochSecond(1720000000L))"
        yield f"ZonedDateTime.parse('2024-11-03 01:30', p('yyyy-MM-dd HH:mm').withZone({zone}))"
    for style in POOLS["FormatStyle"]:
        for made in (f"Date({style})", f"Time({style})", f"DateTime({style})", f"DateTime({style}, FormatStyle.SHORT)"):
            yield from (
                f"DateTimeFormatter.ofLocalized{made}.withLocale(Locale.{name}).format({zoned[0]})"
                for name in ("US", "GERMANY", "KOREA")
            )
    pools = POOLS | {
        "DateTimeFormatter": [
            "p('d').withLocale(Locale.KOREA).withZone(ZoneOffset.UTC)",
            "DateTimeFormatter.ISO_DATE.withLocale(Locale.US)",
        ]
    }
    yield from calls("DateTimeFormatter", "T getLocale(); T getZone(); T getResolverStyle()", pools)
    yield from calls("TextStyle", "boolean isStandalone(); T asStandalone(); T asNormal()", pools)
    for owner in ("DayOfWeek", "Month"):
        yield from calls(owner, "String getDisplayName(TextStyle,Locale)", pools, each=24)
    yield from calls("ZoneId", "String getDisplayName(TextStyle,Locale)", pools | {"Locale": ["Locale.US"]}, each=12)
    for owner, name in (
        ("TextStyle", "FULL"),
        ("FormatStyle", "LONG"),
        ("ResolverStyle", "SMART"),
        ("SignStyle", "NEVER"),
    ):
        yield f"items({owner}.values()) + ' ' + {owner}.valueOf('{name}')"
    yield "p('yyyy-MM-dd').parse('2024-03-05', LocalDate::from)"
    yield "p('yyyy-MM-dd').parse('2024-03-05', LocalTime::from)"
    for text in ("2024-03-05", "2024-03-05 14", "2024"):
        yield f"p('yyyy[-MM-dd][ HH]').parseBest('{text}', new TemporalQuery[] {{q(LocalDateTime::from), q(LocalDate::from)}})"


def steps():
    return batched(snippets(), FUNCTIONS)
