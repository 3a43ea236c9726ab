"""Which of a `Calendar`'s fields count after a sequence of changes, and after `SimpleDateFormat` has read them."""

import random

from reference._calls import batched

FUNCTIONS = """
GregorianCalendar at(long millis, String zone, Locale locale) {
  def c = new GregorianCalendar(TimeZone.getTimeZone(zone), locale); c.setTimeInMillis(millis); return c
}
String shown(Calendar c) {
  String s = '' + c.timeInMillis; for (int field = 0; field < 17; ++field) s += ' ' + c.get(field); return s
}
long read(String letters, String text, Locale locale, boolean lenient) {
  def f = new SimpleDateFormat(letters, locale); f.setLenient(lenient); return f.parse(text).time
}
"""
ZONES = ["UTC", "America/Los_Angeles", "Asia/Seoul", "Europe/Berlin", "America/Sao_Paulo"]
LOCALES = ["Locale.US", "Locale.GERMANY"]
# Changes of the clocks, ends of years and months, and a Julian date.
MOMENTS = [1710028800000, 1710066600000, 1730622600000, 1609459200000, 1735560000000, 1706745599999, -14830000000000]
# For each field, by its number.
VALUES = [(1, 1), (2019, 2025), (-1, 12), (0, 54), (0, 6), (0, 32), (0, 367), (0, 8), (-2, 5), (0, 1), (0, 12), (0, 24), (0, 60)]
LETTERS = {
    "yyyy": "2021 2024", "YYYY": "2021 2025", "MM": "01 06 12", "ww": "01 23 53", "W": "1 3", "D": "1 166", "dd": "01 15 31",
    "F": "1 3", "EEE": "Sun Tue", "u": "1 7 8", "a": "AM PM", "HH": "01 13", "hh": "01 12", "K": "0 11", "k": "24 5",
}  # fmt: skip
KNOWN = [
    "c.clear(); c.set(Calendar.YEAR, 2021); c.set(Calendar.WEEK_OF_YEAR, 1)",
    "c.set(Calendar.MONTH, 0); c.set(Calendar.DAY_OF_WEEK, Calendar.MONDAY)",
    "c.add(Calendar.MONTH, -1); c.set(Calendar.DAY_OF_WEEK, 2)",
    "c.add(Calendar.MONTH, 1); c.set(Calendar.DAY_OF_WEEK_IN_MONTH, -1)",
    "c.set(Calendar.HOUR_OF_DAY, 9); c.setTimeZone(TimeZone.getTimeZone('America/Los_Angeles'))",
    "c.setTimeZone(TimeZone.getTimeZone('Asia/Seoul')); c.set(Calendar.MINUTE, 0)",
    "c.set(1582, 9, 4); c.add(Calendar.DATE, 1)",
    "c.set(1582, 9, 10)",
    "c.add(Calendar.YEAR, -2030)",
    "c.setTimeInMillis(Long.MAX_VALUE)",
]


def change(rng):
    field = rng.randrange(len(VALUES))
    amount = rng.choice([1, -1, 1, -1, 2, -3, 7, 12, -24, 53])
    choices = {
        f"set({field}, {rng.randint(*VALUES[field])})": 12,
        f"add({field}, {amount})": 4,
        f"roll({field}, {amount})": 5,
        f"clear({field})": 2,
        "clear()": 1,
        f"get({field})": 1,
        f"getActualMaximum({max(field, 2)})": 0.5,
        "getTime()": 2,
        f"setTimeZone(TimeZone.getTimeZone('{rng.choice(ZONES)}'))": 2,
        f"setFirstDayOfWeek({rng.randint(1, 7)})": 0.5,
        f"setMinimalDaysInFirstWeek({rng.randint(1, 7)})": 0.5,
        f"setWeekDate(2021, {rng.randint(1, 53)}, {rng.randint(1, 7)})": 0.5,
        "setLenient(false)": 0.5,
    }
    return "c." + rng.choices(list(choices), list(choices.values()))[0]


def snippets(seed=0, scale=1):
    rng = random.Random(seed)
    for changes in KNOWN:
        yield f"def c = at({MOMENTS[0]}L, 'UTC', Locale.US); {changes}; return shown(c)"
    yield "read('yyyy-ww', '2021-01', Locale.US, true)"
    yield "read('yyyy-MM-dd HH:mm a', '2021-06-15 01:30 PM', Locale.US, true)"
    for _ in range(300 * scale):
        start = f"at({rng.choice(MOMENTS)}L, '{rng.choice(ZONES)}', {rng.choice(LOCALES)})"
        yield f"def c = {start}; {'; '.join(change(rng) for _ in range(rng.randint(1, 6)))}; return shown(c)"
    for _ in range(80 * scale):
        letters = rng.sample(list(LETTERS), rng.randint(1, 5))
        text = " ".join(rng.choice(LETTERS[each].split()) for each in letters)
        yield f"read('{' '.join(letters)}', '{text}', Locale.US, {str(rng.random() < 0.8).lower()})"


def steps():
    yield from batched(snippets(), FUNCTIONS)
