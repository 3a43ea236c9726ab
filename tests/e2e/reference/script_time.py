"""The dates, times, amounts, fields and zones of `java.time` in scripts."""

import re

from reference._calls import batched, calls, step
from reference._dates import POOLS, TEMPORALS, each
from scenario import Step, indexed


def named(form, names):
    return ";".join(each(form, names)) + ";"


def shifts(units):
    return named("T plus{}(long)", units) + named("T minus{}(long)", units)


# `T` is the class itself.
VALUE = "int hashCode(); String toString(); boolean equals(T); int compareTo(T);"
POINT = VALUE + "static T from(TemporalAccessor); boolean isAfter(T); boolean isBefore(T);"
FORMATS = "String format(DateTimeFormatter);"
DATE = named("int get{}()", "Year MonthValue DayOfMonth DayOfYear") + "Month getMonth(); DayOfWeek getDayOfWeek();"
DATE += (
    shifts("Years Months Weeks Days")
    + named("T with{}(int)", "Year Month DayOfMonth DayOfYear")
    + "boolean isEqual(T);"
)
CLOCK = named("int get{}()", "Hour Minute Second Nano") + shifts("Hours Minutes Seconds Nanos")
CLOCK += named("T with{}(int)", "Hour Minute Second") + "T truncatedTo(TemporalUnit);"
NANO = "T withNano(int);"
OFFSET = "ZoneOffset getOffset(); T withOffsetSameLocal(ZoneOffset); T withOffsetSameInstant(ZoneOffset);"
LOCALS = "T toLocalDate(); T toLocalTime();"
MOMENT = "T toLocalDateTime(); T toInstant(); long toEpochSecond(); static T ofInstant(Instant,ZoneId);"
ENDS = "static T MIN; static T MAX;"
LENGTHS = "boolean isLeapYear(); int lengthOfMonth(); int lengthOfYear();"
AMOUNT = """int hashCode(); boolean equals(T); static T ZERO; static T from(TemporalAmount); T plus(T); T minus(T); T negated()
    boolean isZero(); boolean isNegative(); long get(TemporalUnit); List getUnits(); T addTo(Temporal); T subtractFrom(Temporal);"""
CYCLE = """static T of(int); static T from(TemporalAccessor); static T[] values(); int getValue(); T plus(long); T minus(long)
    String name(); int ordinal(); int compareTo(T);"""

CLASSES = {
    "Instant": POINT
    + ENDS
    + shifts("Seconds Millis Nanos")
    + """static T EPOCH; static T ofEpochMilli(long)
        static T ofEpochSecond(long); static T ofEpochSecond(long,long); long getEpochSecond(); int getNano()
        long toEpochMilli(); T truncatedTo(TemporalUnit); T atOffset(ZoneOffset); T atZone(ZoneId)""",
    "LocalDate": POINT
    + FORMATS
    + ENDS
    + DATE
    + LENGTHS
    + """static T of(year,small,small); static T ofYearDay(year,int)
        static T ofEpochDay(long); long toEpochDay(); T until(T); T atStartOfDay(); T atStartOfDay(ZoneId); T atTime(LocalTime)
        T atTime(small,small); T atTime(small,small,int); T atTime(small,small,small,int)""",
    "LocalTime": POINT
    + FORMATS
    + ENDS
    + CLOCK
    + NANO
    + """static T NOON; static T MIDNIGHT; static T of(int,int)
        static T of(small,small,int); static T of(small,small,small,int); static T ofNanoOfDay(long); static T ofSecondOfDay(long)
        long toNanoOfDay(); int toSecondOfDay(); T atDate(LocalDate); T atOffset(ZoneOffset)""",
    "LocalDateTime": POINT
    + FORMATS
    + ENDS
    + DATE
    + CLOCK
    + LOCALS
    + """static T of(LocalDate,LocalTime)
        static T of(year,small,small,small,int); static T of(year,small,small,small,small,int)
        static T of(year,small,small,small,small,small,int); static T ofInstant(Instant,ZoneId)
        static T ofEpochSecond(long,int,ZoneOffset); T atOffset(ZoneOffset); T atZone(ZoneId); T toInstant(ZoneOffset)
        long toEpochSecond(ZoneOffset)""",
    "ZonedDateTime": POINT
    + FORMATS
    + DATE
    + CLOCK
    + NANO
    + LOCALS
    + MOMENT
    + """static T of(LocalDate,LocalTime,ZoneId)
        static T of(LocalDateTime,ZoneId); static T of(year,small,small,small,small,small,int,ZoneId)
        static T ofInstant(LocalDateTime,ZoneOffset,ZoneId); static T ofLocal(LocalDateTime,ZoneId,ZoneOffset)
        static T ofStrict(LocalDateTime,ZoneOffset,ZoneId); T getDayOfWeekEnum(); T getZone(); T getOffset(); T toOffsetDateTime()
        T withEarlierOffsetAtOverlap(); T withLaterOffsetAtOverlap(); T withFixedOffsetZone(); T withZoneSameLocal(ZoneId)
        T withZoneSameInstant(ZoneId)""",
    "OffsetDateTime": POINT
    + FORMATS
    + ENDS
    + DATE
    + CLOCK
    + NANO
    + OFFSET
    + LOCALS
    + MOMENT
    + """T toOffsetTime()
        static T of(LocalDate,LocalTime,ZoneOffset); static T of(LocalDateTime,ZoneOffset); T toZonedDateTime()
        static T of(year,small,small,small,small,small,int,ZoneOffset); T atZoneSameInstant(ZoneId); T atZoneSimilarLocal(ZoneId)""",
    "OffsetTime": POINT
    + FORMATS
    + ENDS
    + CLOCK
    + NANO
    + OFFSET
    + """boolean isEqual(T); static T of(LocalTime,ZoneOffset)
        static T of(small,small,small,int,ZoneOffset); static T ofInstant(Instant,ZoneId); T toLocalTime()""",
    "Year": VALUE
    + FORMATS
    + shifts("Years")
    + """static int MIN_VALUE; static int MAX_VALUE; static T of(int)
        static T from(TemporalAccessor); static boolean isLeap(long); boolean isLeap(); boolean isAfter(T); int getValue()
        int length(); boolean isValidMonthDay(MonthDay); T atDay(int); T atMonth(int); T atMonthDay(MonthDay)""",
    "YearMonth": POINT
    + FORMATS
    + LENGTHS
    + shifts("Years Months")
    + """static T of(year,int); int getYear(); T getMonth()
        int getMonthValue(); boolean isValidDay(int); T atDay(int); T atEndOfMonth(); T withYear(int); T withMonth(int)""",
    "MonthDay": POINT
    + FORMATS
    + """static T of(small,int); T getMonth(); int getMonthValue(); int getDayOfMonth()
        boolean isValidYear(year); T atYear(year); T with(Month); T withMonth(small); T withDayOfMonth(int)""",
    "Duration": AMOUNT
    + shifts("Days Hours Minutes Seconds Millis Nanos")
    + named("long to{}()", "Days Hours Minutes Millis Nanos")
    + named("static T of{}(long)", "Days Hours Minutes Seconds Millis Nanos")
    + """static T ofSeconds(long,long); T abs()
        static T of(long,TemporalUnit); static T between(Temporal,Temporal); static T between(ZonedDateTime,ZonedDateTime)
        int compareTo(T); int getNano(); long getSeconds(); T plus(long,TemporalUnit); T minus(long,TemporalUnit)
        T multipliedBy(long); T dividedBy(long); T withSeconds(long); T withNanos(int)""",
    "Period": AMOUNT
    + shifts("Years Months Days")
    + named("static T of{}(int)", "Years Months Weeks Days")
    + named("int get{}(); T with{}(int)", "Years Months Days")
    + """static T of(int,int,int); T multipliedBy(int); T normalized()
        static T between(LocalDate,LocalDate); long toTotalMonths()""",
    "DayOfWeek": CYCLE,
    "Month": CYCLE
    + "int length(boolean); int minLength(); int maxLength(); int firstDayOfYear(boolean); T firstMonthOfQuarter()",
    "ZoneId": """int hashCode(); boolean equals(T); String getId(); T normalized(); static T ofOffset(prefix,ZoneOffset)
        static T from(TemporalAccessor)""",
    "ZoneOffset": ENDS
    + """static T UTC; int getTotalSeconds(); static T from(TemporalAccessor); static T ofHours(int)
        static T ofHoursMinutes(small,int); static T ofHoursMinutesSeconds(small,small,int); static T ofTotalSeconds(int)""",
    "ZoneRules": """boolean isFixedOffset(); T getOffset(Instant); T getStandardOffset(Instant); T getDaylightSavings(Instant)
        boolean isDaylightSavings(Instant); boolean isValidOffset(LocalDateTime,ZoneOffset); T getValidOffsets(LocalDateTime)
        T getTransition(LocalDateTime); T nextTransition(Instant); T previousTransition(Instant)""",
    "ZoneOffsetTransition": named("T get{}()", "Instant DateTimeBefore DateTimeAfter OffsetBefore OffsetAfter Duration")
    + "long toEpochSecond(); boolean isGap(); boolean isOverlap()",
    "TemporalField": """T range(); T getBaseUnit(); boolean isDateBased(); boolean isTimeBased(); long getFrom(TemporalAccessor)
        boolean isSupportedBy(TemporalAccessor); T rangeRefinedBy(TemporalAccessor); T adjustInto(Temporal,long)""",
    "TemporalUnit": """T getDuration(); boolean isDateBased(); boolean isTimeBased(); boolean isDurationEstimated()
        boolean isSupportedBy(Temporal); T addTo(Temporal,long); long between(ZonedDateTime,ZonedDateTime)
        long between(Temporal,Temporal)""",
    "TemporalAdjuster": "T adjustInto(Temporal)",
    "ChronoField": "static T[] values(); long checkValidValue(long); int checkValidIntValue(long)",
    "ChronoUnit": "static T[] values()",
    "WeekFields": named(
        "T {}()", "dayOfWeek weekOfMonth weekOfYear weekOfWeekBasedYear weekBasedYear getFirstDayOfWeek"
    )
    + "int getMinimalDaysInFirstWeek(); static T of(DayOfWeek,small); static T WEEK_BASED_YEARS; boolean equals(T)",
    "ValueRange": named("long get{}()", "Minimum LargestMinimum SmallestMaximum Maximum")
    + """boolean isFixed()
        boolean isIntValue(); boolean isValidValue(long); boolean isValidIntValue(long); long checkValidValue(long,ChronoField)
        int checkValidIntValue(long,ChronoField); static T of(long,long); static T of(small,small,long)
        static T of(small,small,int,int)""",
}
# These depend on a field, a unit or an amount, so they get more calls.
GENERAL = """int get(TemporalField); long getLong(TemporalField); boolean isSupported(TemporalField); T range(TemporalField)
    T with(TemporalField,small); T with(TemporalAdjuster); T plus(long,TemporalUnit); T minus(long,TemporalUnit)
    T plus(TemporalAmount); T minus(TemporalAmount); long until(T,TemporalUnit)"""
OWN_POOLS = POOLS | {
    "small": ["1", "2", "3", "7", "11", "12", "0"],
    "year": ["2024", "2023", "1900", "-5"],
    "prefix": ["''", "'UTC'", "'GMT'", "'UT'", "'X'"],
    "ZoneRules": [f"{zone}.getRules()" for zone in POOLS["ZoneId"]],
    "ZoneOffsetTransition": [f"ZoneId.of('Europe/Paris').rules.nextTransition({at})" for at in POOLS["Instant"]],
    "WeekFields": each("WeekFields.{}", "ISO SUNDAY_START of(DayOfWeek.SATURDAY,7)"),
    "ValueRange": each("ChronoField.{}.range()", "DAY_OF_MONTH EPOCH_DAY HOUR_OF_DAY"),
}
TEXTS = {
    "Instant.parse": "2024-03-05T14:00:00+09:00 2024-03-05t14:00:00z 2024-03-05T14:00Z 2016-12-31T23:59:60Z 2024-03-05T24:00:00Z "
    "2024-02-30T00:00:00Z 2024-03-05 +10000-01-01T00:00:00Z 2024-03-05T14:00:00.Z 2024-03-05T14:00:00.1234567891Z",
    "LocalDate.parse": "2023-02-29 2024-3-5 20240305 12345-01-01 +2024-01-01 2024-03-05T00:00 0000-01-01",
    "LocalTime.parse": "24:00 1:00 10:15:60 10:15:30. 10",
    "LocalDateTime.parse": "2024-03-05t14:00 2024-03-05T14:00Z 2024-03-05",
    "ZonedDateTime.parse": "2024-03-05T14:00+09 2024-03-05T14:00+0900 2024-03-05T14:00 2024-03-05T14:00+01:00[Asia/Seoul] "
    "2024-03-05T14:00Z[Mars/Base] 2024-03-10T02:30-05:00[America/New_York] 2024-03-05T14:00+19:00 2024-03-05T14:00Z[GMT+1]",
    "OffsetDateTime.parse": "2024-03-05T14:00+09 2024-03-05T14:00-00:00 2024-03-05T14:00Z[UTC]",
    "Year.parse": "2024 24 -1 +12345 12345 x",
    "YearMonth.parse": "2024-02 2024-2 2024-13",
    "MonthDay.parse": "--02-29 --02-30 02-01",
    "Duration.parse": "P2D pt1h -PT-1H+2M PT1,5S PT1.S P PT P1DT P1Y PT-0.000000001S PT9223372036854775807S PT9223372036854775807H",
    "Period.parse": "P1Y2M3W4D -P1Y-2M p1d P PT1H P1D2M P99999999999D P+1W",
    "ZoneId.of": "UT GMT0 UTC+1 UTC+01:30 +1 +0130 +19 Z z KST EST5EDT asia/seoul Etc/GMT+5 GMT+ US/Pacific CET",
    "ZoneOffset.of": "+1 -0130 +01:3 +013015 UTC -00:00",
    "DayOfWeek.valueOf": "MONDAY monday",
    "Month.valueOf": "MAY X",
    "ChronoUnit.valueOf": "HALF_DAYS Days",
    "ChronoField.valueOf": "ERA Era",
}
ADJUSTERS = [
    *each("{}()", "firstDayOfMonth lastDayOfMonth firstDayOfNextMonth firstDayOfYear lastDayOfYear firstDayOfNextYear"),
    *each("{}(DayOfWeek.THURSDAY)", "next nextOrSame previous previousOrSame firstInMonth lastInMonth"),
    *each("dayOfWeekInMonth({}, DayOfWeek.SUNDAY)", "0 2 6 -1 -7"),
    "ofDateAdjuster(day -> day.plusDays(2))",
]
# What a response shows, and what an aggregation takes, also from blocks of documents.
RESULTS = [
    "at",
    "at.withZoneSameInstant(ZoneId.of('Asia/Seoul'))",
    "at.plusNanos(1)",
    "Duration.ofMinutes(90)",
    "Period.ofDays(3)",
    "new Date(5)",
    "new GregorianCalendar(2024, 2, 5)",
    "Year.from(at)",
    "MonthDay.from(at)",
    *each(
        "at.{}",
        "toInstant() toLocalDate() toLocalTime() toLocalDateTime() toOffsetDateTime() month dayOfWeek "
        "toOffsetDateTime().toOffsetTime()",
    ),
]
NUMBERS = [
    "at",
    *each(
        "at.{}",
        "hour dayOfWeek.value toInstant().toEpochMilli() toInstant().epochSecond toEpochSecond() "
        "get(ChronoField.MINUTE_OF_DAY) toInstant().get(ChronoField.YEAR) until(at.plusMonths(1),ChronoUnit.DAYS) "
        "compareTo(at) hashCode() toInstant().hashCode()",
    ),
]


def snippets(seed=0, scale=1):
    for owner, signatures in CLASSES.items():
        pools = OWN_POOLS | {"T": OWN_POOLS[owner]}
        yield from calls(owner, signatures, pools, each=3 * scale, seed=seed, misfits=0.03)
        if owner in TEMPORALS:
            # Java's other fields fail in odd ways where there is no date, and one does so where there is an offset.
            if "Date" not in owner or "Offset" in owner or "Zoned" in owner:
                unfit = "Julian|WeekFields" if "Date" not in owner else "weekBasedYear"
                pools["TemporalField"] = [field for field in POOLS["TemporalField"] if not re.search(unfit, field)]
            yield from calls(owner, GENERAL, pools, each=10 * scale, seed=seed, misfits=0.02)
    for method, texts in TEXTS.items():
        yield from each(method + "('{}')", texts)
    for adjuster in ADJUSTERS:
        for value in (POOLS["LocalDate"][0], POOLS["ZonedDateTime"][0]):
            yield f"{value}.with(TemporalAdjusters.{adjuster})"
    for query in each("TemporalQueries.{}()", "localDate localTime zoneId zone offset"):
        yield from (f"{POOLS[owner][0]}.query({query})" for owner in TEMPORALS[:6])
        yield f"{query}.queryFrom({POOLS['ZonedDateTime'][1]})"
    for order in ("ChronoLocalDate", "ChronoLocalDateTime", "ChronoZonedDateTime", "OffsetDateTime"):
        yield f"List l = [{', '.join(POOLS[order.removeprefix('Chrono')])}]; l.sort({order}.timeLineOrder()); return l"
    yield from [*POOLS["DayOfWeek"], *POOLS["Month"], *POOLS["TemporalField"], *POOLS["TemporalUnit"]]
    yield from (f"WeekFields.of({locale})" for locale in POOLS["Locale"] if "ROOT" not in locale)
    yield from each("ZoneId.of('{}', ZoneId.SHORT_IDS)", "PST JST EST Asia/Seoul XXX")
    yield "Map ids = new TreeMap(); ids.putAll(ZoneId.SHORT_IDS); return ids"
    yield "LocalDate.of(2020, 2, 29).minus(7, IsoFields.QUARTER_YEARS)"
    yield "ZoneId.systemDefault().rules.getOffset(Instant.EPOCH)"
    yield "LocalDate.of(2024, 1, 31).with(t -> t.plus(1, ChronoUnit.MONTHS))"
    yield "LocalDate.of(2024, 1, 31).query(t -> t.get(ChronoField.YEAR))"
    yield "def s = new HashSet(); for (int i = 0; i < 20; ++i) s.add(LocalDate.ofEpochDay(i * 17 % 9)); return s"


def steps():
    yield from batched(snippets())
    yield from indexed(
        "script_time",
        [{"at": f"2024-{n % 12 + 1:02}-{n + 1:02}T{n % 24:02}:30:00.25Z"} for n in range(28)],
        {"at": {"type": "date"}},
    )
    for result in RESULTS:
        body = {
            "size": 1,
            "sort": "at",
            "script_fields": {"x": {"script": f"def at = doc['at'].value; return {result}"}},
        }
        yield Step("POST", "/script_time/_search", body, lambda reply: reply["hits"]["hits"][0]["fields"])
    for number in NUMBERS:
        body = {"size": 0, "aggs": {"x": {"sum": {"script": f"ZonedDateTime at = doc['at'].value; return {number}"}}}}
        yield Step("POST", "/script_time/_search", body, lambda reply: reply["aggregations"], tolerance=1e-14)
    # Troupe also has Joda's names, which OpenSearch has dropped.
    names = "getMillis toEpochMilli getMonthOfYear getHourOfDay getMinuteOfHour getSecondOfMinute"
    joda = step(each("ZonedDateTime.parse('1970-02-01T03:04:05Z').{}()", names))
    joda.expected = ["Long 2689445000", "Long 2689445000", "Integer 2", "Integer 3", "Integer 4", "Integer 5"]
    yield joda
