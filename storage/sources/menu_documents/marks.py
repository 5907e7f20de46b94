"""A menu's own diet marks, and the legend that says what they mean."""

import re
from collections.abc import Iterable

from core.menus.items import Mark

_SPELLINGS = {
    Mark.VEGAN: r"v[eé]gan(?:e|o|a|sk|istisch)?|vegaani(?:nen)?|végétalien(?:ne)?|plant[- ]based",
    Mark.VEGETARIAN: r"v[eé]g[eé]tari(?:an[oa]?|sch|sk|en(?:ne)?)|veget\.|veggie",
    Mark.GLUTEN_FREE: r"gluten[- ]?(?:free|frei|fri|vrij)|gluteeniton|s[ai]ns? gluten|senza glutine",
    Mark.DAIRY_FREE: r"dairy[- ]?free|maidoton|milchfrei",
    Mark.HALAL: "halal",
    Mark.KOSHER: "kosher",
}
_DIET = rf"(?i:\b(?:{'|'.join(_SPELLINGS.values())})(?!\w))"
_DIETS = {mark: re.compile(rf"(?i)(?<!non.)(?<!not )\b(?:{spelt})(?!\w)") for mark, spelt in _SPELLINGS.items()}
_ON_REQUEST = r"(?i:options?|available|(?:up)?on request|possible|möglich|auf wunsch|can be(?: made)?|ask for)"
_PHRASE = rf"(?:{_ON_REQUEST} |(?i:suitable for ))?(?:{_DIET}|(?i:vegans|vegetarians))(?: {_ON_REQUEST})*"
_OPTIONS = {mark: Mark(f"{mark} option") for mark in Mark if f"{mark} option" in list(Mark)}
_SYMBOL = r"[*†‡^Ⓥⓥ\u2600-\u27bf\U0001f300-\U0001faff]"
_LETTERS = r"[A-Z][A-Za-z]?[A-Z+]?|Veg|v[ego]?[no]?|gfo?|df|pb|(?<=\()[a-z]{1,4}(?=\))"
_CODE = rf"(?:(?<![\w'’])(?:{_LETTERS})(?![\w'’])|{_SYMBOL}{{1,3}})"
_CODE_FIRST = re.compile(rf"[(\[/]?({_CODE})\ufe0f?[)\]]?\s*(?:[-–—=:]|denotes|indicates)?\s*({_PHRASE})")
_CODE_LAST = re.compile(rf"({_PHRASE})\s*[-–=:]?\s*[(\[]?({_CODE})[)\]]?")
_DIET_STEM = re.compile("veg|vég|plant|glut|dairy|maidoton|milchfrei|halal|kosher")
"""Far quicker to look for than the phrases themselves."""
_ANY_DIET = re.compile(_PHRASE)
_CUSTOMARY = {
    **dict.fromkeys(["v", "veg", "ⓥ"], Mark.VEGETARIAN),
    **dict.fromkeys(["vg", "ve", "vgn", "vn"], Mark.VEGAN),
    **dict.fromkeys(["vgo", "veo"], Mark.VEGAN_OPTION),
    **dict.fromkeys(["gfo", "gfa"], Mark.GLUTEN_FREE_OPTION),
    "vo": Mark.VEGETARIAN_OPTION,
    "gf": Mark.GLUTEN_FREE,
    "df": Mark.DAIRY_FREE,
}
_SIGN = re.compile(rf"[(\[]|[Kk]cal|[A-Z], ?[A-Z]|\t\w\d?[,)]|{_SYMBOL}")
_WORD = re.compile(r"[a-z]+\+?")
_DENIED = re.compile(r"(?i)\b(?:not|non|nicht)\W*$")
_ALTERNATIVE = re.compile(rf"(?i)\b(?:or|oder|ou|swap|sub|substitute|add|without|make it|{_ON_REQUEST})\b[^\t]*$")
"""What comes before the mark in "beef or tofu (V)", which holds for only one way of ordering the dish."""
_ALLERGENS = re.compile(
    r"(?i)[(\[](?:(?:contains|enthält|allergens?):?[^()]*|[\d,/ -]+k?cals?|[a-z]\d?|(?:\w\w?\s?[,./]\s?)+\w\w?)[)\]]"
    r"|(?<=\t)(?:\w\d?[,)] ?)+(?:\w\d?)?(?=\t|$)|\b\d{2,4} ?kcals?\b"
)


def marks_in(phrase: str) -> set[Mark]:
    """What words such as "vegan" or "gluten-free on request" say."""
    phrase = re.sub(r"(?i)(?<=an)s\b", "", phrase)
    marks = {mark for mark, spelt in _DIETS.items() if spelt.search(phrase)}
    return _as_options(marks) if re.search(_ON_REQUEST, phrase) else marks


def _as_options(marks: set[Mark]) -> set[Mark]:
    return {_OPTIONS.get(mark, mark) for mark in marks - {Mark.HALAL, Mark.KOSHER}}


def is_diet_word(text: str) -> bool:
    """Whether it starts with a word such as "Vegetarian", which may be a mark, a heading or a pizza."""
    return bool(_ANY_DIET.match(text))


def marks_of_section(heading: str) -> set[Mark]:
    """What holds for everything under "Vegan mains". "Fish and vegetarian" and "Vegan options" promise nothing."""
    if not _names_diet(heading):
        return set()
    rest = _ANY_DIET.sub("", heading)
    if re.search(rf"[&/,+]|(?i:\b(?:and|or|und|et|y|e|ja|och|en)\b)|{_ON_REQUEST}", heading):
        both = marks_in(heading) == {Mark.VEGAN, Mark.VEGETARIAN} and len(rest.split()) <= 1
        return {Mark.VEGETARIAN} if both else set()
    return marks_in(heading)


class Legend:
    """The menu's own codes, and the customary ones for whatever it leaves unexplained."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.lines: set[str] = set()
        stated: dict[str, set[Mark]] = {}
        previous = ""
        for line in lines:
            if _names_diet(line):
                # A code may stand in a cell of its own.
                entries = _entries(line) or (_entries(f"{previous} {line}") if len(previous) < 6 else [])
                stated |= {code.lower(): marks_in(phrase) for code, phrase in entries}
                self.lines.update([line] if entries else [])
            previous = line
        self._meanings = {code: {mark} for code, mark in _CUSTOMARY.items()} | stated
        # Bare, "Veg" is as often the end of "Mixed Veg".
        codes = "|".join(re.escape(code) for code in self._meanings if code[0].isalpha() and code != "veg")
        code, joint = rf"(?i:{codes})(?![\w'’&-])", r"[\s,/|&+]*+"
        self._code = re.compile(rf"(?i)\b(?:{codes}|veg)\b(?: {_ON_REQUEST})*|{_SYMBOL}{{1,3}}")
        one = rf"(?:{_PHRASE}|{code}(?: {_ON_REQUEST})*)"
        self._marks = re.compile(
            # In brackets; set apart by a tab or a dash; codes that end a name; a list of allergen codes; symbols.
            rf"[(\[]{joint}(?:(?:{one}|(?i:veg|spicy)|[A-Z]{{1,2}}\b)\*?{joint}){{1,8}}[)\]]"
            rf"|(?:^|(?<=[\t)\]])|(?<=[-–|] )) ?(?:{one}{joint}){{1,8}}(?=\t|$|[(\[$€£\d])"
            rf"|(?<=[\s/])(?:{code}(?: {_ON_REQUEST})*{joint}){{1,8}}(?=\t|$|[(\[$€£\d.])"
            r"|(?<=\s)(?:[A-Z]{1,2}, ?){1,8}[A-Z]{1,3}(?=\t|$| [\d$€£])"
            rf"|{_SYMBOL}{{1,3}}[\ufe0f\u200d]*"
        )

    def take_marks(self, text: str) -> tuple[str, set[Mark]]:
        """The text without its marks and allergen codes, and what the marks mean."""
        marks: set[Mark] = set()
        lowered = text.lower()
        if not (_SIGN.search(text) or _DIET_STEM.search(lowered) or self._meanings.keys() & _WORD.findall(lowered)):
            return text, marks

        def take(found: re.Match[str]) -> str:
            before = text[: found.start()]
            if _DENIED.search(before):
                return found[0]
            stated = set[Mark]().union(*map(marks_in, _ANY_DIET.findall(found[0])))
            for written in self._code.findall(found[0]):
                code, _, on_request = written.lower().partition(" ")
                symbol = "" if code.isalpha() else code[0]  # Two chillies mean what one does.
                meant = self._meanings.get(code) or self._meanings.get(symbol, set())
                stated |= _as_options(meant) if on_request else meant
            marks.update(_as_options(stated) if _ALTERNATIVE.search(before) else stated)
            return "\t" if "\t" in found[0] else " "

        return _ALLERGENS.sub(" ", self._marks.sub(take, text)), marks


def _names_diet(line: str) -> bool:
    return bool(_DIET_STEM.search(line.lower()) and _ANY_DIET.search(line))


def _entries(line: str) -> list[tuple[str, str]]:
    """The codes that a line explains. A legend starts with an entry, or has several."""
    first = [(found.start(), found[1], found[2]) for found in _CODE_FIRST.finditer(line)]
    last = [(found.start(), found[2], found[1]) for found in _CODE_LAST.finditer(line)]
    entries = min(filter(None, [first, last]), default=[])
    if len(entries) == 1:
        rest = (_CODE_FIRST if entries is first else _CODE_LAST).sub("", line)
        if "=" not in line and re.search(r"\w", rest):
            return []
    # "GF Vegan" is two marks on a dish, since GF never means vegan.
    return [
        (code, phrase)
        for _, code, phrase in entries
        if code.lower() not in ("gf", "df")
        or _CUSTOMARY[code.lower()] in marks_in(phrase)
        or "option" in phrase.lower()
    ]
