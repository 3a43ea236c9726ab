"""`uax_url_email` and `pattern_capture`, on made-up addresses and texts that nearly are some."""

import random

from scenario import Step

PARTS = """http:// https:// HTTP:// ftp:// file:// file:/// mailto: www example a b1 x-y 7 80 8080 . . . .com .org
.co.kr .zz .COM .museum .xn--p1ai @ @ : / / ? # & = %20 %z - _ + ~ ; ;type=a , ' " ( ) [ ] ! $ * 192.0.2.1 256.1.1.1
[::1] [2001:db8::7] é 서울 東 3.14 user:pw@ mina@example.com example.com"""
PIECES = PARTS.split() + [" "] * 6
PATTERNS = [r"(\d+)", r"([a-z]+)@(\w+)", r"((\w)\w)", r"(x)?(\.\w*)", r"(?=(\p{L}{2}))", r"(.*)", r"\w+", r"([^@]+)"]


def typed_tokens(reply):
    return " ".join(
        f"{t['token']}{t['type']}{t['position']}:{t['start_offset']}-{t['end_offset']}" for t in reply["tokens"]
    )


def made_up_steps(count, seed=1):
    chance = random.Random(seed)

    def text(pieces):
        return "".join(chance.choices(PIECES, k=pieces))

    for n in range(count):
        tokenizer = {"type": "uax_url_email", "max_token_length": 12} if n % 8 == 0 else "uax_url_email"
        yield Step("POST", "/_analyze", {"tokenizer": tokenizer, "text": text(30)}, typed_tokens)
    for _ in range(count // 3):
        patterns = chance.sample(PATTERNS, chance.randint(1, 3))
        step = {"type": "pattern_capture", "patterns": patterns, "preserve_original": chance.random() < 0.5}
        yield Step("POST", "/_analyze", {"tokenizer": "whitespace", "filter": [step], "text": text(8)}, typed_tokens)


def steps():
    text = "Write to <mina.kim+shop@example.co.kr>, or see https://example.com/a/b?q=1&r=%20#top (example.org)."
    yield Step("POST", "/_analyze", {"tokenizer": "uax_url_email", "text": text})
    yield Step("POST", "/_analyze", {"tokenizer": "keyword", "filter": [{"type": "pattern_capture"}], "text": text})
    yield from made_up_steps(90)
