"""The `format` and `locale` of date fields: what is read, what is refused, and what is printed."""

from scenario import Step, indexed

words = str.split

NAMED = words("""date_optional_time strict_date_optional_time strict_date_optional_time_nanos iso8601 rfc3339_lenient basic_date
    basic_date_time basic_date_time_no_millis basic_ordinal_date basic_ordinal_date_time basic_ordinal_date_time_no_millis
    basic_time basic_time_no_millis basic_t_time basic_t_time_no_millis epoch_millis epoch_second epoch_micros""")
NAMED += [
    prefix + name
    for name in words("""basic_week_date basic_week_date_time basic_week_date_time_no_millis date date_hour date_hour_minute
    date_hour_minute_second date_hour_minute_second_fraction date_hour_minute_second_millis date_time date_time_no_millis hour
    hour_minute hour_minute_second hour_minute_second_fraction hour_minute_second_millis ordinal_date ordinal_date_time
    ordinal_date_time_no_millis time time_no_millis t_time t_time_no_millis week_date week_date_time week_date_time_no_millis
    weekyear weekyear_week weekyear_week_day year year_month year_month_day""")
    for prefix in ("", "strict_")
]
LETTERS = [letter * count for letter in "GuyYQqMLeEc" for count in (1, 3, 4, 5)] + words("""yy YY QQ MM ee w ww W F D DDD d dd g a H HH k K h m
    s S SSSSSS A n N VV z zzzz v vvvv O OOOO X XX XXX XXXXX x xxx Z ZZZZ ZZZZZ ppH""")
BAD = ["ddd", "aa", "HHH", "OO", "vv", "WW", "b", "p", "yyyy]", "{", "'open", "SSSSSSSSSS", "yyyy||"]
LOCALES = [
    "",
    "en",
    "en_US",
    "en_GB",
    "de",
    "de_DE",
    "fr_FR",
    "ko",
    "ko_KR",
    "ja_JP",
    "zh_CN",
    "ru_RU",
    "pt_BR",
    "es_ES",
]
BY_LOCALE = ["YYYY-ww-e", "W", "MMM MMMM", "LLLL", "EEE EEEE", "a", "QQQQ", "G"]
DATES = ["2024-03-03T14:05:09.120Z", "2021-01-01T00:00:00Z", "2024-12-30T03:00:00.007Z"]

# By format, and locale after a `@`.
READ = {
    "yyyyMMdd||epoch_millis": "20240229|20240230|20230229|20241301|20240100|00000000|2024023|1709647200000|99999999",
    "uuuuMMdd||epoch_millis": "20240229|20240230",
    "basic_date||epoch_second": "20240229|20240230",
    "yyyyMM||epoch_second": "202403|202413",
    "yyyyMMddHHmmss||epoch_millis": "20240305140000|20240431140000|20240305250000|20240305146100",
    "yyyy-MM-dd||yyyy-dd-MM": "2024-03-05|2024-13-05|2024-02-30",
    "yyyyDDD||epoch_millis": "2024366|2023366|2023000",
    "strict_date_optional_time||epoch_millis": "2024|2024-03|2024-02-30|2024-03-05T24:00:00|2024-03-05T14:00:60|2024-03-05T14|-1|1.5"
    "|2024-03-05T14:00:00+19:00|2024-03-05T14:00:00+0900|2024-03-05T14:00:00.1234567891Z|2024-03-05 14:00:00|0000-01-01"
    "|2024-03-05T14:00:00Asia/Seoul|2024-03-05T14:00:00,5+09|2024-03-05T|20240305|2024-03-05T14:00:00UTC|-2024-03-05",
    "date_optional_time": "2024-3-5T4:5:6|24|12345-01-01|2024-02-30",
    "strict_date_optional_time": "2024-03-10T10:00:00+05:30Z|2024-03-10T10:00ZZ|2024-03-10T10:00:00Z+05:30|2024-03-10t10:00z",
    "iso8601": "2024-03-10T10:00:00+05:30Z|2024-03-10T10:00:00Asia/SeoulZ",
    "rfc3339_lenient": "2024-03-10t10:00z|2024-03-10t10:00:00.5+05:30|2024-03-10T10:00:00z",
    "d MMM yyyy h:mm a@es_MX": "5 sep 2024 1:00 p.m.|5 ene 2024 1:00 a.m.|5 se 2024 1:00 p.m.|5 sep 2024 1:00 p.",
    "dateOptionalTime": "2024-3-5",
    "strict_week_date": "2024-W10-2|2020-W53-7|2021-W53-1|2024-W10-8",
    "yyyy-MM-dd HH:mm a": "2024-03-05 02:03 PM|2024-03-05 14:03 PM|2024-03-05 02:03 AM|2024-03-05 14:03 AM",
    "yyyy-MM-dd hh:mm a": "2024-03-05 12:03 AM|2024-03-05 12:03 PM|2024-03-05 13:03 PM|2024-03-05 00:03 AM|2024-03-05 02:03 pm",
    "yyyy-MM-dd kk:mm": "2024-03-05 24:00|2024-03-05 00:00",
    "yyyy-MM-dd HH:mm": "2024-03-05 24:00|2024-03-05 23:60|2024-03-05 7:00|+12345-01-01 00:00",
    "EEE, dd MMM uuuu": "Tue, 05 Mar 2024|Wed, 05 Mar 2024",
    "EEE, dd MMM yyyy": "Tue, 05 Mar 2024|Wed, 05 Mar 2024",
    "MMM ppd HH:mm:ss yyyy": "Mar  5 14:00:00 2024|Mar 15 14:00:00 2024|Mar 5 14:00:00 2024",
    "d/M/yy": "5/3/24|31/12/99|31/4/24",
    "yyyy-MM-dd HH:mm z": "|".join(
        f"2024-07-05 14:00 {zone}" for zone in words("EST EDT CET UTC GMT Z Asia/Seoul +09:00 XYZ")
    ),
    "yyyy-MM-dd HH:mm z@en_US": "|".join(
        f"2024-01-05 14:00 {zone}" for zone in words("KST JST MSK HKT AEST NZDT MST CST BST GMT+09:00")
    ),
    "yyyy-MM-dd HH:mm zzzz@en_US": "2024-01-05 14:00 Korean Standard Time|2024-07-05 14:00 Central European Summer Time",
    "yyyy-MM-dd HH:mm O": "2024-03-05 14:00 GMT+9|2024-03-05 14:00 GMT",
    "YYYY-ww-e@en_US": "2024-10-1|2021-01-1|2022-53-7",
    "YYYY-ww-e@de_DE": "2024-10-1|2020-53-7|2021-53-1",
    "YYYY-ww@ko_KR": "2024-10|2021-01",
    "YYYY-ww": "2024-10|2021-01",
    "EEEE, d. MMMM yyyy@de": "Montag, 2. März 2020|Monday, 2. March 2020",
    "yyyy년 M월 d일 a h:mm@ko_KR": "2024년 3월 5일 오후 2:03|2024년 3월 5일 오전 12:00",
    "d MMMM yyyy@ru": "5 марта 2024|5 март 2024",
    "d MMM yyyy@fr": "5 févr. 2024|5 août 2024",
    "HH:mm": "14:03",
    "MM-dd": "03-05|02-29",
    "yyyy": "2024|0000",
}


def printing(field, formats, zone):
    aggs = {
        str(n): {
            "date_histogram": {
                "field": field,
                "fixed_interval": "1ms",
                "min_doc_count": 1,
                "format": form,
                "time_zone": zone,
            }
        }
        for n, form in enumerate(formats)
    }
    return Step(
        "POST",
        "/date_formats/_search",
        {"size": 0, "aggs": aggs},
        lambda r: [[bucket["key_as_string"] for bucket in r["aggregations"][name]["buckets"]] for name in aggs],
        labels=[f"{field} {form} {zone}" for form in formats],
    )


def reading(formats, index="date_formats_read"):
    """One document for each text. Its answer is its milliseconds, or null if it is refused."""
    properties, docs, labels = {}, [], []
    for n, (key, texts) in enumerate(formats.items()):
        form, _, locale = key.partition("@")
        properties[f"f{n}"] = {"type": "date", "format": form, "ignore_malformed": True} | (
            {"locale": locale} if locale else {}
        )
        for text in texts.split("|"):
            docs.append({f"f{n}": text, "n": len(docs)})
            labels.append(f"{text} as {key}")
    yield from indexed(index, docs, properties)
    body = {
        "size": len(docs),
        "sort": "n",
        "_source": False,
        "docvalue_fields": [{"field": name, "format": "epoch_millis"} for name in properties],
    }
    yield Step(
        "POST",
        f"/{index}/_search",
        body,
        lambda r: [next(iter(hit.get("fields", {}).values()), [None])[0] for hit in r["hits"]["hits"]],
        labels=labels,
    )


def steps():
    properties = {f"d_{locale}": {"type": "date"} | ({"locale": locale} if locale else {}) for locale in LOCALES}
    yield from indexed("date_formats", [dict.fromkeys(properties, date) for date in DATES], properties)
    # OpenSearch prints `basic_date` in UTC whatever the zone.
    for zone in ("UTC", "-03:30", "America/New_York"):
        yield printing("d_", [name for name in NAMED if zone == "UTC" or name != "basic_date"], zone)
        yield printing("d_en_US", LETTERS, zone)
    yield printing("d_", LETTERS, "UTC")
    yield from (printing(field, BY_LOCALE, "UTC") for field in properties)
    for zone in ("Asia/Seoul", "Europe/Berlin", "Asia/Kolkata", "Australia/Sydney"):
        yield from (printing(f"d_{locale}", ["z", "zzzz"], zone) for locale in ("en_US", "de_DE", "ko_KR"))
    yield from (printing("d_", [form], "UTC") for form in BAD)
    yield from reading(READ)
