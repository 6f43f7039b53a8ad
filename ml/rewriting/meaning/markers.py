"""The small words that carry a sentence's logic, grouped by what they say. Model-written."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Literal, NamedTuple

from ml.rewriting.meaning.numbers import NUMBER
from ml.rewriting.meaning.reading import Reading, Word

_NUM = rf"(?= (?:an? |the age of |age )?{NUMBER}\b)"
_NEAR = r"(?: \w+){0,4}?"
_NOT = "(?:not|no|never)"
_MORE = "(?:more|greater|higher|larger|bigger|longer|older|later|faster|heavier)"
_LESS = "(?:less|fewer|lower|smaller|shorter|younger|earlier|sooner|slower|lighter)"
_MOSTLY = "usually|mostly|mainly|most|main|largely|usual|normal|typical|general|common|tends?|often"
_THEN = r"(?<=\. )after (?:that|this)(?= (?:,|he|she|it|they|we|you|the|there) )"
_FORBIDS = r"prohibit\w*|forbid\w*|bans?|banned|barred|preclud\w+|prevent\w*"


@dataclass(frozen=True)
class Sense:
    """`states` must survive a rewrite. `implies` can stand in for it, and need not survive."""

    kind: str
    states: str
    implies: str
    # "repeat": a split sentence may say it twice. "free": adding it states nothing new.
    adding: Literal["never", "repeat", "free"] = "repeat"
    is_scoped: bool = False  # whether it must go on governing the same word


# Patterns read lower-case words joined by spaces. Where two match at one place, the first wins.
SENSES = {
    "idiom": Sense(
        "",
        "(?<!do )(?<!does )(?<!did )not (?:only|just)|or not|as well as"
        "|(?:first of|after|in) all(?= [,.])|at all(?! times)"
        "|all (?:the way|over|around)|until (?:now|then)"
        "|(?:not|without) limit(?:ed to|ation)|and so on|how (?:many|often)|as many|the following"
        "|(?:it )?should be noted|if any|or otherwise|or so|may" + _NUM + r"|(?<=\d )may"
        rf"|{_THEN}",
        "",
    ),
    "even if": Sense(
        "condition",
        "even if|regardless|irrespective|no matter",
        "even (?:when|where|so)|whatever|whether|notwithstanding|despite|although|though|matter|any"
        "|still",
    ),
    "unless": Sense(
        "condition",
        "unless|except|excluding|with the exception of|other than|apart from|save (?:for|as|where)",
        rf"if(?: \w+){{0,8}}? {_NOT}|only (?:if|when)|but not|not (?:count|includ)\w*|exclu\w+"
        "|not apply|besides|exceptions?|absent|barring|without|aside from",
        is_scoped=True,
    ),
    "if": Sense(
        "condition",
        "if|provid(?:ed|ing) that|in the event (?:that|of)|on (?:the )?condition that"
        "|(?:as|so) long as|(?:^|(?<=[,.;] ))should(?= (?:you|the|an?|any|it|they|we|this|there) )",
        r"when\w*|where\w*|whether|unless|should|subject to|upon|depend\w*|fail\w*|assum\w+"
        "|otherwise|cases?|provided|event|extent|contingent|conditional|absence|who|request",
        is_scoped=True,
    ),
    "only": Sense(
        "condition",
        "only|solely|exclusively",
        r"just|alone|sole|mere\w*|limit\w*|restrict\w*|unless|until|single|exclusive|reserved"
        r"|confined|purely|simply|except|strictly|unique\w*|as (?:few|little)",
    ),
    "at most": Sense(
        "comparison",
        rf"up to{_NUM}|at most|maximum of|or (?:less|fewer|under|below|younger|lower|earlier)",
        rf"{_NOT}{_NEAR} (?:{_MORE}|exceed\w*|over|above)|maximum|most|limit\w*|cap\w*|within"
        "|as (?:much|many|high|long) as|up to",
    ),
    "at least": Sense(
        "comparison",
        "at least|minimum of|or (?:more|over|above|older|higher|greater|longer|later)"
        r"|and (?:over|above|older)(?! \d)",
        rf"{_NOT}{_NEAR} (?:{_LESS}|under|below)|minimum|least",
    ),
    "within": Sense(
        "comparison",
        rf"within{_NUM}",
        rf"within|ha(?:ve|s){_NUM}|{_NOT}{_NEAR} {_MORE}|or less|less than|up to",
        is_scoped=True,
    ),
    "more": Sense(
        "comparison",
        rf"{_MORE}(?={_NEAR} than)|(?:over|above){_NUM}|exceed\w*|in excess of|upwards of",
        rf"{_MORE}|(?!{_LESS}|rather|other)\w+er(?={_NEAR} than)|worse|over|above|past|beyond"
        rf"|increas\w+|surpass\w*|out\w{{4,}}|superior|up to|at most|maximum|by{_NUM}|within"
        "|compared|multiple",
    ),
    "less": Sense(
        "comparison",
        rf"{_LESS}(?={_NEAR} than)|(?:under|below){_NUM}",
        rf"{_LESS}|under|below|cheaper|reduc\w+|decreas\w+|inferior|at least|minimum|or more"
        rf"|not{_NEAR} as|short of|compared",
    ),
    "may not": Sense("modality", "(?:may|might)(?= not)", "perhaps|maybe|possibl[ey]|necessarily"),
    "may": Sense(
        "modality",
        "may|might|can|could|(?:allowed|permitted|entitled) to",
        r"allow\w*|permi\w+|entitl\w+|\w*abilit\w+|(?:en|un)?abl\w+|\w{3,}[ai]bl[ey]|potential\w*"
        r"|perhaps|maybe|lets?|capacity|option\w*|rights?|chance|risks?|free|authori[sz]\w+|power"
        r"|suggest\w*|discretion|qualif\w+|access|prone|subject to|eligib\w+|opportunity"
        rf"|{_FORBIDS}",
        is_scoped=True,
    ),
    "shall": Sense(
        "modality",
        "shall",
        r"must|will|ha(?:ve|s) to|needs? to|can not|may not|agrees?|requir\w+",
        is_scoped=True,
    ),
    "must": Sense(
        "modality",
        "must|(?:ha(?:ve|s|d)|needs?|required|obliged|obligated) to",
        r"shall|requi\w+|need\w*|necess\w+|mandat\w+|compulsory|oblig\w+|dut(?:y|ies)|responsib\w+"
        r"|essential|(?:is|are) to|forc\w+|compel\w*|due|payable|liable|imperative|subject to"
        rf"|bound|demand\w*|order\w*|stipulat\w+|undertakes?|incumbent|{_FORBIDS}",
        is_scoped=True,
    ),
    "should": Sense(
        "modality",
        "should|ought",
        r"recommend\w*|advi[sc]\w+|encourag\w+|suggest\w*|best|urg\w+|supposed|expected|propos\w+"
        r"|prefer\w*|warrant\w*|discourag\w+|good idea",
        is_scoped=True,
    ),
    "not": Sense(
        "negation",
        "not|no|never|neither|none|nobody|nothing|nowhere|without",
        r"un\w{4,}|i[nm](?:\w{3,}(?:[ai]bl[ey]|ate|ent|ive|al|ed|ity|ct|ly|ous|lid|te|nce|cy|er))"
        r"|i(?:ll|rr)\w{4,}|non\w*|dis\w{4,}|against|suspend\w*|mis\w+|mal\w{4,}|\w+less|free|nor|fail\w*|lack\w*"
        r"|absen\w+|avoid\w*|refrain\w*|refus\w+|den(?:y|ie[sd]|ial)|declin\w+|reject\w*|exempt\w*"
        r"|exclu\w+|except\w*|omit\w*|withh\w+|waive\w*|void|ceas\w+|stop\w*|rather than|instead"
        r"|regardless|irrespective|optional|voluntary|only|until|pending|overdue|outstanding|rare\w*"
        r"|hardly|seldom|scarce\w*|few|less|little"
        r"|up to|at (?:most|least)|m(?:ax|in)imum|within|yet"
        rf"|or (?:more|less)|by{_NUM}|asymptomatic|anonym\w+|deficien\w+|neglect\w*|ignor\w+|false"
        rf"|wrong\w*|abstain\w*|devoid|contraindicated|negative|obsolete|oppos\w+|{_FORBIDS}",
        adding="never",
        is_scoped=True,
    ),
    "about": Sense(
        "hedge",
        rf"approximately|roughly|circa|an estimated|(?:about|around){_NUM}",
        r"about|around|estimat\w+|close to|near\w*|approx\w*|or so|some|c|average",
    ),
    "nearly": Sense(
        "hedge",
        "nearly|almost|virtually|practically",
        r"close to|essentially|near|just under|approach\w*|barely|hardly|scarcely|all but|narrowly",
    ),
    "always": Sense(
        "hedge",
        "always|invariably|at all times",
        r"con(?:stant|sistent|tinu)\w*|all the time|every|permanent\w*|forever|necessarily"
        "|inevitably",
    ),
    "usually": Sense(
        "hedge",
        "usually|typically|generally|normally|ordinarily|in general|most (?:often|commonly)"
        "|in most cases|mostly|mainly|primarily|largely|predominantly|chiefly|principally",
        rf"{_MOSTLY}|commonly|customar\w+|primary|routinely|widely|broadly|majority|overall|tended",
    ),
    "often": Sense(
        "hedge",
        "often|frequently|commonly",
        r"usually|frequen\w+|common|regular\w*|routine\w*|repeated\w*|many|widely|a lot|tends?",
    ),
    "sometimes": Sense(
        "hedge",
        "sometimes|occasionally|at times|from time to time|in some cases|now and then",
        r"occasion\w*|periodic\w*|intermittent\w*|sporadic\w*|some",
    ),
    "rarely": Sense(
        "hedge",
        "rarely|seldom|infrequently|hardly ever",
        rf"rare|not{_NEAR} (?:often|common)|uncommon\w*|infrequent|almost never",
    ),
    "probably": Sense(
        "hedge",
        "probably|likely|presumably|unlikely",
        r"probab\w+|likelihood|chances?|expect\w*|risk|prone|tend\w*|susceptible|liable|odds",
    ),
    "possibly": Sense(
        "hedge", "possibly|perhaps|maybe|potentially", "may|might|can|could|possible|potential"
    ),
    "seemingly": Sense(
        "hedge",
        r"alleged\w*|reportedly|apparently|purported\w*|supposedly|seem\w*|appear(?:s|ed)? to",
        r"sa(?:y|ys|id)|claim\w*|report\w*|look\w*|appear\w*|apparent|suggest\w*|accus\w+|thought",
        adding="free",
    ),
    "all": Sense(
        "quantifier",
        "all|every(?:one|body|thing|where)?",
        r"each|any\w*|whole|entire\w*|total\w*|full\w*|complete\w*|throughout|always|both|per|a(?= "
        r"(?:day|week|month|year))|\w+ly|universal|\w+wide|across|annual|overall|comprehensive",
    ),
    "most": Sense(
        "quantifier",
        r"majority|(?<!the )most(?= (?:of|people|children|\w+[^su]s)\b)",
        rf"{_MOSTLY}|bulk|more than half|(?:nearly|almost) all|predomin\w+|primar\w+",
    ),
    "many": Sense(
        "quantifier",
        "many|numerous",
        r"lots?|much|several|multi\w+|various|large|often|plenty|widely",
        adding="free",
    ),
    "some": Sense(
        "quantifier",
        "some|several|a few",
        r"certain|number of|various|parts?|partly|sometimes|about|multiple|a little",
        adding="free",
    ),
    "few": Sense("quantifier", "few", "not many|small|little|rare|limited|minority|handful|scarce"),
    "before": Sense(
        "order",
        "before|prior to|in advance|ahead of|beforehand",
        r"pre\w+|prior|earl\w+|first|until|ago|former\w*|advance|ahead|past|then|notice|already"
        rf"|by{_NUM}|pending|once|eventually|{_THEN}",
        is_scoped=True,
    ),
    "after": Sense(
        "order",
        r"after|subsequent to|following(?= (?:the|an?|his|her|its|their|your) )",
        r"after(?:wards?)?|later|then|once|next|upon|when|post\w*|since|subsequent\w*|follow\w*|from"
        r"|thereafter|having|beyond|past|ensu\w+|aftermath|wake|on|succe\w+|for",
        is_scoped=True,
    ),
    "until": Sense("order", "until|till", "before|pending|through|to|up to|only|unless|by"),
    "or": Sense(
        "and/or",
        "or",
        "nor|either|neither|whether|alternative(?:ly)?|otherwise|/|versus|whichever|also|between"
        "|not|no",
        adding="never",
    ),
}


def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")


_NAMES = list(SENSES)
_STATED = _compile("|".join(f"({sense.states})" for sense in SENSES.values()))
_IMPLIED = {name: _compile(sense.implies) for name, sense in SENSES.items() if sense.implies}


class Marker(NamedTuple):
    first: int  # indices of words, last exclusive
    last: int
    text: str


class Markers:
    """Where a sentence states each sense, and where it only implies it."""

    def __init__(self, reading: Reading) -> None:
        self._text = " ".join(word.lower for word in reading.words)
        self._starts = [0, *accumulate(len(word.lower) + 1 for word in reading.words)]
        self.stated: dict[str, list[Marker]] = {name: [] for name in SENSES}
        for match in _STATED.finditer(self._text):
            self.stated[_NAMES[(match.lastindex or 1) - 1]].append(self._marker(match))
        self._marked = {
            word
            for markers in self.stated.values()
            for marker in markers
            for word in reading.words[marker.first : marker.last]
        }

    def _marker(self, match: re.Match[str]) -> Marker:
        first, last = (bisect_right(self._starts, offset) for offset in match.span())
        return Marker(first - 1, last, match.group())

    def is_marker(self, word: Word) -> bool:
        return word in self._marked

    def implied(self, name: str) -> list[Marker]:
        taken = {marker.first for marker in self.stated[name]}
        found = map(self._marker, _IMPLIED[name].finditer(self._text))
        return [marker for marker in found if marker.first not in taken]


markers_of = lru_cache(maxsize=64)(Markers)
