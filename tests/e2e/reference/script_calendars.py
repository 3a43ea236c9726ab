"""`Date`, `Calendar`, `TimeZone`, `SimpleDateFormat` and `DateFormatSymbols` in scripts."""

from reference._calls import batched, calls, step
from reference._dates import POOLS, each

FUNCTIONS = """
GregorianCalendar at(long millis, String zone, Locale locale) {
  def c = new GregorianCalendar(TimeZone.getTimeZone(zone), locale); c.setTimeInMillis(millis); return c
}
String shown(Calendar c) {
  return c.timeInMillis + ' ' + c.get(Calendar.WEEK_OF_YEAR) + ' ' + c.lenient + ' ' + c.timeZone.getID()
}
SimpleDateFormat f(String letters, String zone) {
  def f = new SimpleDateFormat(letters, Locale.US); f.setTimeZone(TimeZone.getTimeZone(zone));
  f.set2DigitYearStart(new Date(0)); return f
}
"""
FIELDS = each(
    "Calendar.{}",
    """ERA YEAR MONTH WEEK_OF_YEAR WEEK_OF_MONTH DATE DAY_OF_MONTH DAY_OF_YEAR DAY_OF_WEEK
    DAY_OF_WEEK_IN_MONTH AM_PM HOUR HOUR_OF_DAY MINUTE SECOND MILLISECOND""",
)
STYLES = each(
    "Calendar.{}",
    "SHORT LONG SHORT_FORMAT LONG_FORMAT NARROW_FORMAT SHORT_STANDALONE LONG_STANDALONE NARROW_STANDALONE",
)
MILLIS = each("{}L", "1709992800123 1706745599999 1609459200000 1730611800000 951825600000 -1 -14830000000000")
OWN_POOLS = POOLS | {
    "field": FIELDS[1:],
    "any": [*FIELDS, "Calendar.ZONE_OFFSET", "Calendar.DST_OFFSET", "17"],
    "bounded": FIELDS[2:],
    "named": each("Calendar.{}", "MONTH DAY_OF_WEEK YEAR"),
    "style": STYLES,
    "length": each("DateFormat.{}", "FULL LONG MEDIUM SHORT DEFAULT"),
    "zoneStyle": ["TimeZone.SHORT", "TimeZone.LONG"],
    "standard": ["false"],
    "weekYear": ["2024", "2021", "1900"],
    "small": ["1", "2", "3", "7", "5"],
    "amount": ["0", "1", "-1", "2", "7", "13", "-30", "100"],
    "year": ["2024", "2023", "1900", "1500"],
    "millis": MILLIS[:6],
    "Date": [f"new Date({millis})" for millis in MILLIS],
    "TimeZone": each(
        "TimeZone.getTimeZone('{}')", "America/New_York Asia/Seoul UTC GMT+9 PST Europe/Berlin Nowhere GMT-03:30"
    ),
    "Locale": each("Locale.{}", "US GERMANY KOREA"),
    "Calendar": [
        f"at({millis}, '{zone}', Locale.{locale})"
        for millis, zone, locale in zip(MILLIS, ["America/New_York", "UTC", "Asia/Seoul"] * 2, ["US", "GERMANY"] * 3)
    ],
}
OWN_POOLS["GregorianCalendar"] = OWN_POOLS["Calendar"]
SHOWN = {
    "Calendar": "shown({})",
    "GregorianCalendar": "shown({})",
    "TimeZone": "{}.getID()",
    "DateFormat": "{}.format(new Date(0))",
}
CHANGES = """void set(year,amount,amount); void set(year,small,small,amount,amount); void set(year,small,small,small,amount,amount)
    void setWeekDate(weekYear,amount,small); void clear(); void setTime(Date); void setTimeInMillis(millis); void setTimeZone(TimeZone)
    void setLenient(boolean); void setFirstDayOfWeek(small); void setMinimalDaysInFirstWeek(small); void clear(field)"""
READ = {
    "yyyy-MM-dd": "2024-03-05|2023-02-30|2024-3-5|2024-03-05T14|24-03-05|x|2024-03|1500-03-01| 2024- 3-5",
    "yyyyMMddHHmm": "202403051400|2024030514",
    "d/M/yy": "5/3/24|5/3/71|5/3/2024|5/3/4",
    "EEE MMM dd HH:mm:ss zzz yyyy": "Tue Mar 05 14:00:00 KST 2024|Fri Jul 05 14:00:00 EST 2024|tuesday march 5 14:00:00 GMT+09:00 2024",
    "yyyy-MM-dd'T'HH:mm:ss.SSSZ": "2024-03-05T14:00:00.123+0900|2024-03-05T14:00:00.123456-0330|2024-03-05T14:00:00.1UTC",
    "yyyy-MM-dd'T'HH:mm:ssXXX": "2024-03-05T14:00:00Z|2024-03-05T14:00:00+09:00",
    "yyyy-MM-dd hh:mm a": "2024-03-05 12:30 AM|2024-03-05 02:03 pm|2024-11-03 01:30 AM|2024-03-10 02:30 AM",
    "YYYY-ww-u": "2024-10-2|2021-01-7",
    "HH:mm": "25:61",
}


def changes(signatures, each_, seed):
    for snippet in calls("Calendar", signatures, OWN_POOLS, each=each_, seed=seed, misfits=0):
        yield snippet.replace("return r", "return shown(r)")


def snippets(seed=0, scale=1):
    def of(owner, signatures, most=4):
        return calls(owner, signatures, OWN_POOLS, each=most * scale, seed=seed, misfits=0, shown=SHOWN)

    yield from of(
        "Date",
        """(long); static Date from(Instant); long getTime(); void setTime(millis); boolean before(Date)
        boolean after(Date); int compareTo(Date); boolean equals(Date); int hashCode(); def clone()""",
    )
    yield from of(
        "TimeZone",
        """String getID(); ZoneId toZoneId(); int getOffset(millis); int getRawOffset(); int getDSTSavings()
        boolean useDaylightTime(); boolean observesDaylightTime(); boolean inDaylightTime(Date); String getDisplayName()
        String getDisplayName(Locale); String getDisplayName(standard,zoneStyle); String getDisplayName(standard,zoneStyle,Locale)
        TimeZone clone(); boolean equals(TimeZone)""",
        8,
    )
    yield from of(
        "Calendar",
        """int get(any); int getActualMinimum(bounded); int getActualMaximum(bounded); int getMinimum(any)
        int getMaximum(any); String getDisplayName(named,style,Locale)""",
        20,
    )
    yield from of(
        "Calendar",
        """Date getTime(); Instant toInstant(); int getWeekYear(); int getWeeksInWeekYear()
        int getFirstDayOfWeek(); int getMinimalDaysInFirstWeek(); boolean before(Calendar); boolean after(Calendar)
        int compareTo(Calendar); boolean equals(Calendar); Calendar clone()""",
    )
    yield from of(
        "GregorianCalendar",
        """(year,amount,amount); (year,small,small,amount,amount); boolean isLeapYear(year)
        (year,small,small,small,small,amount); static Calendar from(ZonedDateTime); T toZonedDateTime(); static int AD; static int BC""",
    )
    yield from changes(CHANGES, 5 * scale, seed)
    yield from changes("void add(field,amount); void roll(field,amount); void set(field,small)", 45 * scale, seed)
    yield from of(
        "DateFormat",
        """static DateFormat getInstance(); static DateFormat getDateInstance(); static DateFormat getTimeInstance()
        static DateFormat getDateTimeInstance(); static DateFormat getDateInstance(length); static DateFormat getTimeInstance(length)
        static DateFormat getDateInstance(length,Locale); static DateFormat getTimeInstance(length,Locale)
        static DateFormat getDateTimeInstance(length,length); static DateFormat getDateTimeInstance(length,length,Locale)""",
    )
    for n, letter in enumerate("GyYMLwWDdFEuaHkKhmsSzZX"):
        yield from (
            f"f('{letter * count}', 'America/New_York').format(new Date({MILLIS[(n + count) % 6]}))"
            for count in range(1, 5)
        )
    yield from (
        f"f(\"{letters}\", 'UTC').format({MILLIS[6]})" for letters in ("G y-M-d D", "h 'o''clock' [x]", "'a", "''")
    )
    for letters, texts in READ.items():
        yield from (f"f(\"{letters}\", 'America/New_York').parse('{text}').time" for text in texts.split("|"))
    for text in ("2023-02-30", "2023-02-28"):
        yield f"def s = f('y', 'UTC').clone(); s.applyPattern('yyyy-MM-dd'); s.setLenient(false); return s.parseObject('{text}')"
    yield "def c = at(0L, 'Asia/Seoul', Locale.US); c.setLenient(false); return c.getTimeZone().getID() + c.isLenient()"
    yield "def s = new SimpleDateFormat(); return s.toPattern() + s.isLenient() + s.getTimeZone().getRawOffset()"
    yield from each("TimeZone.getTimeZone('Europe/Paris').getDisplayName(true, TimeZone.{})", "SHORT LONG")
    yield from each(
        "TimeZone.getTimeZone('{}').getDisplayName(true, TimeZone.SHORT)",
        "Asia/Seoul Asia/Tokyo Asia/Kolkata Europe/Moscow Asia/Jakarta Africa/Lagos CET MET",
    )
    for locale in ("US", "GERMANY"):
        yield from each(
            f"DateTimeFormatter.ofPattern('z zzzz vvvv', Locale.{locale}).format(Instant.ofEpochSecond(1720000000).atZone(ZoneId.of('{{}}')))",
            "CET EET WET MET PST8PDT",
        )
    yield "new GregorianCalendar(2024, 10, 3).getActualMaximum(Calendar.DAY_OF_WEEK_IN_MONTH)"
    yield "def c = at(1706745599999L, 'UTC', Locale.US); c.clear(Calendar.YEAR); return shown(c)"
    yield from each("new SimpleDateFormat('d MMM yy 7', Locale.forLanguageTag('{}')).format(new Date(0))", "ar-EG fa")
    yield "new GregorianCalendar(2024, 2, 5).getTimeInMillis()"
    yield "new SimpleDateFormat('EEEE MMMM').format(new Date(0))"
    for made in (
        "new DateFormatSymbols()",
        "DateFormatSymbols.getInstance()",
        "new DateFormatSymbols(Locale.KOREA)",
        "DateFormatSymbols.getInstance(Locale.FRANCE)",
    ):
        yield from each(f"items({made}.get{{}}())", "Eras Months ShortMonths Weekdays ShortWeekdays")
    times = [
        *OWN_POOLS["Calendar"][:3],
        OWN_POOLS["Date"][6],
        "86400000L",
        *POOLS["ZonedDateTime"][:2],
        *POOLS["Temporal"][::3],
        "1",
    ]
    locales = each("Locale.{}", "US GERMANY KOREA")
    for n, part in enumerate("HIklMSLNpzZsQBbhAaCYyjmdeRTrDFc"):
        for m, time in enumerate(times):
            if (n + m) % 3 == 0:
                yield f"String.format({locales[m % 3]}, '%t{part}|%<T{part}', new def[] {{{time}}})"
    for form in ("0", "0,date", "0,time", "0,date,full", "0,time,short", "0,date,yyyy-MM-dd HH"):
        yield from (
            f"MessageFormat.format('{{{form}}}', new def[] {{{value}}})"
            for value in ("new Date(1709992800123L)", "5", "'x'", "null")
        )
    zone = "TimeZone.getDefault()"
    for made in ("Calendar.getInstance", "new GregorianCalendar"):
        for arguments in ("", zone, f"{zone}, Locale.GERMANY"):
            yield f"def c = {made}({arguments}); return c.firstDayOfWeek + ' ' + (Math.abs(c.timeInMillis - new Date().time) < 60000)"
    yield from each(
        "Calendar.{}",
        """SUNDAY MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY JANUARY FEBRUARY MARCH APRIL MAY JUNE
        JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER AM PM""",
    )


def steps():
    yield from batched(snippets(), FUNCTIONS)
    # Java has this, but Painless does not allow it.
    instant = step(["new Date(1500).toInstant()"])
    instant.expected = ["1970-01-01T00:00:01.500Z"]
    yield instant
