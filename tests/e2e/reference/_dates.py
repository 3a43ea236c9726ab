"""Arguments for the methods of dates: the ends of months, years and ranges, and hours that a zone skips or repeats."""

from reference._calls import POOLS as PLAIN


def each(form, items):
    """`form` for each of the words in `items`."""
    return [form.replace("{}", item) for item in items.split()]


CHRONO_FIELDS = each(
    "ChronoField.{}",
    """NANO_OF_SECOND NANO_OF_DAY MICRO_OF_SECOND MICRO_OF_DAY MILLI_OF_SECOND MILLI_OF_DAY SECOND_OF_MINUTE SECOND_OF_DAY
    MINUTE_OF_HOUR MINUTE_OF_DAY HOUR_OF_AMPM CLOCK_HOUR_OF_AMPM HOUR_OF_DAY CLOCK_HOUR_OF_DAY AMPM_OF_DAY DAY_OF_WEEK
    ALIGNED_DAY_OF_WEEK_IN_MONTH ALIGNED_DAY_OF_WEEK_IN_YEAR DAY_OF_MONTH DAY_OF_YEAR EPOCH_DAY ALIGNED_WEEK_OF_MONTH
    ALIGNED_WEEK_OF_YEAR MONTH_OF_YEAR PROLEPTIC_MONTH YEAR_OF_ERA YEAR ERA INSTANT_SECONDS OFFSET_SECONDS""",
)
CHRONO_UNITS = each(
    "ChronoUnit.{}",
    "NANOS MICROS MILLIS SECONDS MINUTES HOURS HALF_DAYS DAYS WEEKS MONTHS YEARS DECADES CENTURIES MILLENNIA ERAS FOREVER",
)

POOLS = PLAIN | {
    "int": ["0", "1", "2", "5", "12", "13", "23", "29", "31", "59", "366", "2024", "-1", "Integer.MAX_VALUE"],
    "long": ["0L", "1L", "2", "-1L", "7L", "13L", "-45L", "200L", "-100000L", "5000000000L", "Long.MAX_VALUE"],
    "Instant": each(
        "Instant.parse('{}')",
        "2024-03-10T07:00:00Z 2024-11-03T05:30:00.120Z 1969-12-31T23:59:59.999999999Z "
        "2000-02-29T12:00:01.000001Z 1988-07-01T00:00:00Z",
    ),
    "LocalDate": each(
        "LocalDate.parse('{}')", "2024-02-29 2023-01-31 2021-01-03 2024-12-30 2018-11-04 -0001-03-31 +12345-06-15"
    ),
    "LocalTime": each("LocalTime.parse('{}')", "00:00 02:30 12:00:01 23:59:59.999999999 13:05:00.250"),
    "LocalDateTime": each(
        "LocalDateTime.parse('{}')",
        "2024-03-10T02:30 2024-11-03T01:30 2024-01-31T23:59:59.5 1969-12-31T12:00:00.000001 2020-02-29T00:00",
    ),
    "ZonedDateTime": each(
        "ZonedDateTime.parse('{}')",
        "2024-03-09T02:30-05:00[America/New_York] 2024-01-31T23:59:59.123Z "
        "2024-11-03T01:30-04:00[America/New_York] 2024-11-03T01:30-05:00[America/New_York] "
        "2021-01-01T00:00+09:00[Asia/Seoul] 1960-02-29T13:00:05.000000001+05:30 2024-06-01T12:00Z[UTC]",
    ),
    "OffsetDateTime": each(
        "OffsetDateTime.parse('{}')", "2024-01-31T23:30-08:00 2024-02-01T07:30Z 2020-02-29T00:00:01.25+05:45"
    ),
    "OffsetTime": each("OffsetTime.parse('{}')", "23:30-08:00 07:30Z 00:00:01.25+05:45 16:30+09:00"),
    "Year": each("Year.of({})", "2024 1900 0 -44"),
    "YearMonth": each("YearMonth.of({})", "2024,2 2023,12 -1,1 12345,6"),
    "MonthDay": each("MonthDay.of({})", "2,29 1,31 12,1"),
    "Duration": each("Duration.parse('{}')", "PT0S PT90M PT-0.5S P1DT2H3M4.000000005S PT-25H-1.25S PT24H"),
    "Period": each("Period.of({})", "0,0,0 1,2,3 0,-1,1 0,0,1 -1,25,-40 4,0,0"),
    "ZoneOffset": each("ZoneOffset.of('{}')", "Z +09:00 -05:00 -04:00 -03:30:15 +18"),
    "ZoneId": each(
        "ZoneId.of('{}')",
        "America/New_York Asia/Seoul UTC Z +05:30 GMT-3 Europe/London America/Sao_Paulo Australia/Lord_Howe",
    ),
    "DayOfWeek": each("DayOfWeek.{}", "MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY SUNDAY"),
    "Month": each("Month.{}", "JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER"),
    "ChronoField": CHRONO_FIELDS,
    "ChronoUnit": CHRONO_UNITS,
    "TemporalField": [
        *CHRONO_FIELDS,
        *each("IsoFields.{}", "DAY_OF_QUARTER QUARTER_OF_YEAR WEEK_OF_WEEK_BASED_YEAR WEEK_BASED_YEAR"),
        *each("JulianFields.{}", "JULIAN_DAY MODIFIED_JULIAN_DAY RATA_DIE"),
        *each("WeekFields.SUNDAY_START.{}()", "dayOfWeek weekOfMonth weekOfYear weekOfWeekBasedYear weekBasedYear"),
    ],
    "TemporalUnit": [*CHRONO_UNITS, "IsoFields.WEEK_BASED_YEARS", "IsoFields.QUARTER_YEARS"],
    "Locale": [
        *each("Locale.{}", "US UK GERMANY FRANCE KOREA JAPAN CHINA ROOT ENGLISH"),
        *each("Locale.forLanguageTag('{}')", "ru it-IT pt-BR"),
    ],
    "TextStyle": each("TextStyle.{}", "FULL FULL_STANDALONE SHORT SHORT_STANDALONE NARROW NARROW_STANDALONE"),
    "FormatStyle": each("FormatStyle.{}", "FULL LONG MEDIUM SHORT"),
    "DateTimeFormatter": each(
        "DateTimeFormatter.{}",
        "ISO_DATE ISO_TIME ISO_DATE_TIME ofPattern('yyyy') ofPattern('MM/dd') ofPattern('[uuuu-MM][.HH:mm][XXX]')",
    ),
}
TEMPORALS = [
    "Instant",
    "LocalDate",
    "LocalTime",
    "LocalDateTime",
    "ZonedDateTime",
    "OffsetDateTime",
    "OffsetTime",
    "Year",
    "YearMonth",
]
POOLS["Temporal"] = [value for name in TEMPORALS for value in POOLS[name][:3]]
POOLS["TemporalAccessor"] = [
    *POOLS["Temporal"],
    "MonthDay.of(2, 29)",
    "DayOfWeek.SUNDAY",
    "Month.MAY",
    "ZoneOffset.ofHours(2)",
]
POOLS["TemporalAmount"] = POOLS["Duration"] + POOLS["Period"]
POOLS["TemporalAdjuster"] = [
    *each("TemporalAdjusters.{}", "firstDayOfMonth() lastDayOfYear() next(DayOfWeek.SUNDAY)"),
    *(POOLS[name][1] for name in [*TEMPORALS, "DayOfWeek", "Month", "ZoneOffset"] if name != "ZonedDateTime"),
    "MonthDay.of(2, 29)",
]
