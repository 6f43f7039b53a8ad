"""Numbers with their signs and units, whether in digits or in words."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from ml.rewriting.meaning.reading import Fault, Reading, Word

_CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_ORDINALS = "third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()
_VALUES = (
    {word: value for value, word in enumerate(_CARDINALS)}
    | {word: 20 + 10 * n for n, word in enumerate(_TENS)}
    | {word: 3 + n for n, word in enumerate(_ORDINALS)}
    | {"twice": 2, "dozen": 12}
)
_SCALES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "bn": 9, "trillion": 12}
NUMBER = rf"(?:[$£€¥] )?(?:\d\S*|half|{'|'.join([*_VALUES, *_SCALES])})"
_UNITS = {
    spelling: spellings.split("/")[0]
    for spellings in """mg/milligram mcg/microgram/μg g/gram kg/kilogram/kilo
    ml/millilitre/milliliter l/litre/liter mm/millimetre/millimeter
    cm/centimetre/centimeter m/metre/meter km/kilometre/kilometer
    nm/nanometre/nanometer mile/mi foot/ft/feet inch yard acre hectare/ha
    pound/lb/lbs/£ ounce/oz ton/tonne gallon teaspoon/tsp tablespoon/tbsp cup %/percent dollar/$
    euro/€ yen/¥ cent degree/° c/celsius f/fahrenheit second/sec minute/min hour/hr/hrs/h day night
    week month year decade century am pm iu mmol mph kw mw kb mb gb tb volt watt
    calorie/kcal""".split()
    for spelling in spellings.split("/")
}
_QUALIFIERS = {"working": "business", "business": "business", "square": "square", "cubic": "cubic"}
_PASSED_OVER = frozenset("calendar consecutive full more additional extra further straight".split())
_RATES = {"hourly": "hour", "daily": "day", "nightly": "night", "weekly": "week"} | {
    "monthly": "month", "yearly": "year", "annually": "year", "annual": "year", "annum": "year",
}  # fmt: skip
_PERIODS = frozenset(_RATES.values())
# Words that may stand for a small number without stating one.
_IMPLIED = {
    "1": ["once", "first"],
    "2": "both pair couple double dual second fortnight twin either former latter".split(),
    "3": "triple trio quarterly".split(),
    "10": ["decade"],
    "100": ["century"],
}


class Quantity(NamedTuple):
    value: str
    unit: str
    quoted: str
    words: tuple[Word, ...]

    @property
    def kind(self) -> str:
        return self.unit or ("date" if re.fullmatch(r"“(?:1\d|20)\d\d”", self.quoted) else "")


def _unit_at(words: tuple[Word, ...], index: int) -> tuple[str, int]:
    """The unit that starts at this word, such as "business day" or "degree c", and its end."""
    parts: list[str] = []
    end = index
    for word in words[index : index + 3]:
        index += 1
        unit = _UNITS.get(word.lower) or _UNITS.get(word.lower.removesuffix("s"))
        if unit and word.lower not in "£$€¥":
            parts.append(unit)
            end = index
            if unit != "degree":
                return " ".join(parts), end
        elif word.lower in _QUALIFIERS:
            parts.append(_QUALIFIERS[word.lower])
        elif word.lower not in _PASSED_OVER:
            break
    return "degree" if "degree" in parts else "", end


def _value_at(words: tuple[Word, ...], index: int) -> tuple[str, int] | None:
    word, end = words[index].lower, index + 1
    if word in _VALUES:
        value = Decimal(_VALUES[word])
        if word in _TENS and end < len(words) and words[end].lower in _CARDINALS[1:10]:
            value, end = value + _VALUES[words[end].lower], end + 1
    elif word == "once" and end < len(words) and words[end].lower in _RATES:
        value = Decimal(1)
    elif word in _SCALES:
        value, end = Decimal(1), index
    elif re.fullmatch(r"(?:[1-9]\d{0,20}(?:,\d{3})*|0)(?:\.\d{1,20})?", word, re.ASCII):
        value = Decimal(word.replace(",", ""))
    else:  # a time, a version or a code stays as it is written
        return (word, end) if word[0].isdigit() or word == "half" else None
    while end < len(words) and words[end].lower in _SCALES:
        value, end = value.scaleb(_SCALES[words[end].lower]), end + 1
    return f"{value.normalize():f}", end


def _quantities(reading: Reading) -> Iterator[Quantity]:
    words, index = reading.words, 0
    while index < len(words):
        found = _value_at(words, index)
        if not found:
            index += 1
            continue
        value, end = found
        first, before = index, words[index - 1].lower if index else " "
        # "thirty (30) days"
        if [word.lower for word in words[end : end + 3]] == ["(", value, ")"]:
            end += 3
        unit, end = _unit_at(words, end)
        if before in "£$€¥":
            unit, first = _UNITS[before], index - 1
        elif before in "-−<>≤≥±~":
            value, first = before.replace("−", "-") + value, index - 1
        if unit or words[index].lower != "one":  # alone, it is mostly a pronoun
            yield Quantity(value, unit, reading.quote(first, end), words[first:end])
        index = end


def quantity_words(reading: Reading) -> set[Word]:
    return {word for quantity in _quantities(reading) for word in quantity.words}


def _is_stated(quantity: Quantity, reading: Reading, other: Reading) -> bool:
    own, others = list(_quantities(reading)), list(_quantities(other))
    if any((q.value, q.unit) == quantity[:2] for q in others):
        return True
    if quantity.value == "1" and quantity.quoted[1].isalpha() and not others:  # "a day"
        return not quantity.unit or quantity.unit in _periods(other) | other.lemmas
    # In "5 to 10 mg" and "aged 65", one side leaves the unit unsaid.
    for match in (q for q in others if q.value == quantity.value):
        said, unsaid_in = (quantity, others) if quantity.unit else (match, own)
        is_range = any(q.unit == said.unit and q.value != said.value for q in unsaid_in)
        is_age = said.unit == "year" and "age" in other.lemmas | {"age" * (said is match)}
        if not (quantity.unit and match.unit) and (is_range or is_age):
            return True
    # A word that both sides have, such as the "double" of "double-blind", stands for nothing.
    return not (other.lemmas - reading.lemmas).isdisjoint(_IMPLIED.get(quantity.value, ()))


def _periods(reading: Reading) -> set[str]:
    found = {_RATES.get(word.lower, word.lower.removesuffix("s")) for word in reading.words}
    return found & _PERIODS


def _rates(reading: Reading) -> Iterator[tuple[str, str]]:
    """How often, as in "twice daily", "per week" and "3 times a day"."""
    for index, word in enumerate(reading.words):
        before = reading.words[index - 1].lower if index else ""
        if word.lower in _RATES:
            yield _RATES[word.lower], reading.quote(index, index + 1)
        elif word.lower in _PERIODS and before in ("per", "every", "each", "a", "an", "/"):
            yield word.lower, reading.quote(index - 1, index + 1)


def changed_number(source: Reading, draft: Reading) -> Fault | None:
    before, after = list(_quantities(source)), list(_quantities(draft))
    for quantity in before:
        if not _is_stated(quantity, source, draft):
            return Fault("number", f"lost or changed {quantity.quoted}")
    for quantity in after:
        if not _is_stated(quantity, draft, source):
            return Fault("number", f"added {quantity.quoted}")
    # Two amounts of one kind that change places may have changed what they belong to.
    for kind in {quantity.kind for quantity in before}:
        was, now = ([q.value for q in side if q.kind == kind] for side in (before, after))
        is_reordered = list(dict.fromkeys(was)) != list(dict.fromkeys(now))
        if set(was) == set(now) and (is_reordered or (len(was) == len(now) and was != now)):
            return Fault("number", "moved its numbers around")
    for period, quoted in _rates(source):
        if period not in _periods(draft):
            return Fault("number", f"lost or changed {quoted}")
    return None
