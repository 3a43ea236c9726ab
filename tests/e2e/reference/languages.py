"""The analyzers of seven languages, their stemmers and the named stop lists, on sentences and on made-up words."""

import random

from scenario import Step

INDEX = "languages"
SENTENCES = {
    "dutch": "De kinderen fietsten met hun bromfiets naar de mogelijkheden van het ei, en één kind op de fiets",
    "french": "L'été, les chevaux d'Hélène étaient jusqu'aux CHÂTEAUX; qu'elle chante lorsqu’il est complètement seul",
    "german": "Die Häuser an den Straßen MÜNCHENS waren schoener als die aeltesten Quellen der Bauern und Ärztinnen",
    "italian": "Dell'amicizia e DELL'Arte parlavano le vecchie città, un'amica c'è sull'isola dei ragazzi",
    "portuguese": "As nações e os cães dos papéis azuis cantavam rapidamente às professoras portuguesas",
    "russian": "Ёжики и красивейшие книги работали с ЛЮДЬМИ в длинных зданиях",
    "spanish": "Las canciones de los ingleses y las luces cantábamos rápidamente ÉL y sus NIÑOS",
}
# The letters of made-up stems, and endings of which up to two follow.
WORD_PARTS = {
    "dutch": ("aeioubdgklnrstjëé", "heden heid en ene s se end ing ig lijk baar bar e kk dd"),
    "french": (
        "aeioulnrstàâçéèêîôùû",
        """aux eaux x s issement issant ement ivement ficatrice ficateur catrice cateur atrice
           ateur trice ième teuse teur euse ère ive folle molle nnelle nnel ète ique esse inage isation ualisation
           isateur ation ition ie r e é ll""",
    ),
    "german": ("aeiouqybdhnrstäöüßàî", "ern em en er es e s st est nnen se n r ae oe ue"),
    "italian": ("aeiouchlnrtàèìòù", "ie he hi ii ia io e i a o"),
    "portuguese": (
        "aeiolmnrszãõçáéêó",
        "res ses les zes ns eis éis ais óis is ões ães mente s inha iaca eira osa ica ida ada iva ama ona ora esa na a e o",
    ),
    "russian": (
        "аеиоуыяьвлнрстё",
        """иями оями иям иях оях ями оям оьв ами его ему ери ими ого ому ыми оев ая яя ях юю ах ею их
           ия ию ьв ою ую ям ых ея ам ем ей ём ев ий им ое ой ом ов ые ый ым ми а ь и нн ость вшись""",
    ),
    "spanish": ("aeioclnrszáéíóúüñ", "eses ces os as es o a e s"),
}
FILTERS = {
    "dutch": ["dutch_stem"],
    "french": ["french_stem", "light_french", "minimal_french"],
    "german": ["german_normalization", "light_german", "minimal_german"],
    "italian": ["light_italian"],
    "portuguese": ["light_portuguese"],
    "russian": ["russian_stem", "light_russian"],
    "spanish": ["light_spanish"],
}
STOP_WORDS = {
    "arabic": "من في", "armenian": "այդ եմ", "basque": "al beste", "bengali": "এই এবং", "brazilian": "ainda ambas",
    "bulgarian": "аз ако", "catalan": "abans això", "czech": "tímto budeš", "danish": "og jeg", "dutch": "het een",
    "estonian": "ei ja", "finnish": "tallä tällä tuotä tuota", "french": "été est son étant aux",
    "galician": "aínda alí", "german": "aber daß", "greek": "και του", "hindi": "अंदर अपना",
    "hungarian": "ahogy előtt", "indonesian": "ada adalah", "irish": "ach agus", "italian": "allo perché",
    "latvian": "aiz apakš", "lithuanian": "ant apie", "norwegian": "og ikkje", "persian": "انان نداشته",
    "portuguese": "não também", "romanian": "aceşti acești și", "russian": "и что", "sorani": "ئەو بۆ",
    "spanish": "más también", "swedish": "och sitt sitta", "thai": "ไว้ ไม่", "turkish": "acaba altmış",
}  # fmt: skip


def terms(reply):
    return " ".join(token["token"] for token in reply["tokens"])


def made_up_words(language, count, seed=1):
    chance = random.Random(f"{language}{seed}")
    letters, endings = WORD_PARTS[language]
    return [
        "".join(
            chance.choices(letters, k=chance.randint(1, 7)) + chance.choices(endings.split(), k=chance.randint(0, 2))
        )
        for _ in range(count)
    ]


def word_steps(language, words):
    chains = [{"analyzer": language}]
    for name in FILTERS[language]:
        step = {"type": "stemmer", "language": name} if name.startswith(("light", "minimal")) else name
        chains.append({"tokenizer": "whitespace", "filter": [step]})
    return (Step("POST", "/_analyze", chain | {"text": " ".join(words)}, terms) for chain in chains)


def steps():
    own = {
        name: {"type": name, "stopwords": ["les", "die"], "stem_exclusion": text.lower().split()[1::2]}
        for name, text in SENTENCES.items()
    }
    analysis = {
        "analyzer": {f"own_{name}": definition for name, definition in own.items()},
        "normalizer": {"folded": {"filter": ["lowercase", "german_normalization"]}},
    }
    yield Step("PUT", f"/{INDEX}", {"settings": {"analysis": analysis}})
    yield Step("POST", f"/{INDEX}/_analyze", {"normalizer": "folded", "text": SENTENCES["german"]})
    for language, text in SENTENCES.items():
        for analyzer in language, f"own_{language}":
            yield Step("POST", f"/{INDEX}/_analyze", {"analyzer": analyzer, "text": text})
        yield from word_steps(language, made_up_words(language, 200))
    text = " ".join(STOP_WORDS.values())
    for language in STOP_WORDS:
        stop = {"type": "stop", "stopwords": f"_{language}_"}
        yield Step("POST", "/_analyze", {"tokenizer": "whitespace", "filter": [stop], "text": text}, terms)
