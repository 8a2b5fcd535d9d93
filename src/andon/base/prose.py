"""Code owns the numbers: a model's prose is used only if every figure in it was computed."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from decimal import Decimal

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VIETNAMESE = "hai ba bốn năm sáu bảy tám chín mười"
_WORDS: dict[str, float] = {
    **{word: value for value, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())},
    **{word: 20 + 10 * place for place, word in enumerate(_TENS.split())},
    "half": 0.5,
    "twice": 2,
    "dozen": 12,
    "hundred": 100,
    "thousand": 1e3,
    "million": 1e6,
    "billion": 1e9,
    # Vietnamese. Its word for one is also its article, so that is left out.
    **{word: value for value, word in enumerate(_VIETNAMESE.split(), 2)},
    "mươi": 10,
    "trăm": 100,
    "nghìn": 1e3,
    "ngàn": 1e3,
    "triệu": 1e6,
    "nửa": 0.5,
}
# An id, a date and a time of day are each one token, so SO-208 does not vouch for "208 units".
_TOKEN = re.compile(r"\w+(?:[-:.,/]\w+)*%?")
_NUMBER = re.compile(r"(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?(?=(-[a-z]+)?$)")


def keeps_to(prose: str, computed: object) -> bool:
    """`computed` is plain JSON. Numbers may be in digits or in English or Vietnamese words."""
    return set(_figures(prose)) <= set(_figures(computed))


def _figures(value: object) -> Iterator[object]:
    match value:
        case bool():
            pass
        case int() | float():
            yield Decimal(str(value))
        case str():
            for token in _TOKEN.findall(unicodedata.normalize("NFKC", value).casefold()):
                yield from _token_figures(token)
        case Mapping():
            yield from _figures(list(value.values()))
        case list() | tuple():
            for each in value:
                yield from _figures(each)


def _token_figures(token: str) -> Iterator[object]:
    if number := _NUMBER.match(token):
        yield Decimal(number[0].replace(",", ""))
    elif any(map(str.isnumeric, token)):
        yield token
    else:
        words = [_WORDS[word] for part in token.split("-") if (word := part.removesuffix("s")) in _WORDS]
        yield from [Decimal(str(sum(words)))] * bool(words)
