"""A menu's own diet marks and warnings, and the legend that says what they mean."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise, zip_longest
from math import inf
from unicodedata import normalize

from msgspec.structs import replace

from core.dishes.food_words import combined, food_words
from core.menus.items import Mark, MenuItem
from core.text import fold
from storage.sources.menu_documents.grids import unread_grid
from storage.sources.menu_documents.prices import around, find_prices
from storage.sources.menu_documents.words import ALLERGENS, course_of, mentions_food

_SPELLINGS = {
    Mark.VEGAN: r"v[eé]gan(?:s|e|o|a|sk|istisch)?|vegaani(?:nen)?|végétalien(?:ne)?|plant[- ]based",
    Mark.VEGETARIAN: r"v[eé]g[eé]tari(?:an[oas]?|sch|sk|en(?:ne)?)|veget\.|veggie",
    Mark.GLUTEN_FREE: r"gluten[- ]?(?:free|frei|fri|vrij)|gluteeniton|s[ai]ns? gluten|senza glutine",
    Mark.DAIRY_FREE: r"dairy[- ]?free|maidoton|milchfrei",
    Mark.HALAL: "halal",
    Mark.KOSHER: "kosher",
}
_DIET = rf"(?i:\b(?:{'|'.join(_SPELLINGS.values())})(?!\w))"
_ON_REQUEST = r"(?i:options?|available|(?:up)?on request|possible|möglich|auf wunsch|can be(?: made)?|ask for)"
_PHRASE = rf"(?:{_ON_REQUEST} |(?i:suitable for ))?{_DIET}(?: {_ON_REQUEST})*"
DIET_PHRASE = re.compile(_PHRASE)
_CONTAINS = r"(?i:(?:may )?contains?|enthält|contient|contiene|allergens?:)"
_FOOTNOTES = "*†‡§¶^#※¤▲△▼▽∆"
_OTHER_SIGNS = "+●○•°#*"
"""Signs that mark a footnote only on a menu that has one for them. Elsewhere they are bullets, add-ons or numbers."""
_SYMBOL = rf"(?:(?!# ?\d)[{_FOOTNOTES}◆◇◊■□∞ⓋⓥⓃⓝ\u2600-\u27bf\U0001f300-\U0001faff])"
_SIGN = rf"{_SYMBOL}{{1,3}}|[{_OTHER_SIGNS}]{{1,2}}"
_SIGN_AFTER_DISH = (
    rf"\(?(?<=.)[{_OTHER_SIGNS}]{{1,2}}\)?"
    r"(?=\s*(?:$|[\t(\[,…]|\.\.|[-–] |(?<=\s)(?:[$€£] ?\d|\d[\d., ]*€?\s*(?:$|[\t(/$£]|[-–] ))))"
)
_SIGN_IN_USE = re.compile(
    rf"(?<=.){_SYMBOL}{{1,3}}|^{_SYMBOL}{{1,3}}(?=.*\d)|{_SIGN_AFTER_DISH}|(?<=marked )(?:{_SIGN})"
    r"|(?<=.)\[\w\]|(?<=.)\([^\WVvNn]\)"  # "(V) Bean burger" is a dish.
)
_LETTERS = r"[A-Z][A-Za-z]?[A-Z+\d]?|Veg|v[ego]?[no]?|gf[oa]?|df|pb|[a-z]\d?"
_CODE = rf"(?<![\w'’.])(?:{_LETTERS}|\d\d?[a-z]?)(?![\w'’])\*?|{_SIGN}"
_CODE_ALONE = re.compile(rf"[(\[]?({_CODE})\ufe0f?\.?[)\]]?")
_CODE_FIRST = re.compile(rf"{_CODE_ALONE.pattern}\s*([-–—=:]|denotes|indicates)?\s*(?=[^\W\d])")
_CODE_LAST = re.compile(
    rf"([^\W\d](?:(?! - )[^,|;:()\t])*?)\s*(?:[(\[=]\s*|:? (?=[A-UW-Z]\b))({_CODE})(?=\s*(?:[)\],|;]|$))"
)
_MARKED = (
    r"(?:(?i:marked|denoted|labell?ed)(?: with| by| as)?|(?i:items|dishes) with)(?: an?)? "
    rf"[(\[\"“]?([A-Z]{{1,3}}\b|{_SIGN})"
)
_CODE_IN_PROSE = re.compile(rf"(?:^([^.,;]*?))?{_MARKED}((?:(?!marked|\b[A-Z]{{1,3}}\b)[^.;])*)")
"""The code in "Dishes marked * contain nuts", with the words before and after it."""
_LEGEND_TITLE = re.compile(r"\W*(?:[^:]{1,30}:\W*|.*(?i:all[eé]rg).*|.*\. )?")
_MAY_EXPLAIN = re.compile(rf"=|^[(\[]?(?:{_SIGN}|\w[\])])|{_DIET}|{_CONTAINS}|{_MARKED}")
_UNEXPLAINED = "has a footnote"
_CUSTOMARY = {
    "v": "vegetarian",
    "veg": "vegetarian",
    "ⓥ": "vegetarian",
    "vg": "vegan",
    "ve": "vegan",
    "vgn": "vegan",
    "vn": "vegan",
    "vgo": "vegan option",
    "veo": "vegan option",
    "gfo": "gluten-free option",
    "gfa": "gluten-free option",
    **dict.fromkeys(_FOOTNOTES, _UNEXPLAINED),
    "vo": "vegetarian option",
    "gf": "gluten-free",
    "df": "dairy-free",
    "nv": "not vegetarian",
    "n": "nuts",
    "ⓝ": "nuts",
    "spicy": "spicy",
}
_LONGEST_MEANING = 32
_LONGEST_FOOTNOTE = 300
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹ᵃ-ᵛᶜᶠʰʲˡⁱⁿ][⁰¹²³⁴-⁹ᵃ-ᵛᶜᶠʰʲˡⁱⁿ,˒ ]*")
_WARNING = re.compile(
    rf"(?:^|[(\[]|(?<=[.,;\t*–-]) ?)({_CONTAINS}(?:[^.;\t()\]$€£]|\([^()]*\))*?)"
    r"(?:[.)\]]|$|(?=[;\t$€£]| \d+[.,]\d\d| \d+$))"
)
_CALORIES = re.compile(r"(?i)[(\[][\d,/ -]+k?cals?[)\]]|\b\d{2,4} ?kcals?\b")
_AMOUNT = re.compile(r"(?i)\((?:\d+|[\d,.]* ?(?:pc|oz|ea|[cdm]?l|kg|xl)\.?|[sm])\)|\d+,(?!1[1-4])\d\d")
_NUMBERED_ALLERGENS = re.compile(r"(?i)[(\[]\d\d?(?:, ?1?\d)+[)\]]|all?[eé]rg[eèé]n(?:e|es|i|os)\b")
_NO = r"(?i:\b(?:no[nt]?|never|cannot|unsuitable|nicht|kein\w*|pas)\b|n['’]t\b)"
# These three are searched for in a line that has ⟦ and ⟧ around the codes in question.
_DENIED = re.compile(
    rf"(?i){_NO}(?:\W*|(?: (?:be|made|prepared|suitable|recommended|available|safe|as|do|make|it|this|for))+ ?)⟦"
    rf"|⟦\W*{_NO} "
)
_ONE_WAY = re.compile(
    rf"(?i)\b(?:or|oder|ou|swap|sub|substitute|add|without|make it|ask|can|also|{_ON_REQUEST})\b[^\t]*⟦"  # a choice
    rf"|(?:{_NO}|\b(?:we|you|if)\b)[^\t,.]*⟦[^(\[]"  # a code that ends a remark, and is no tag
    rf"|⟧\W*(?:{_ON_REQUEST}|if|when|without|by request|version|adapt\w+|alternative)\b"  # a condition
    r"|(?:^|[-–.\t] ?)(?:served |comes )?with (?:(?! and )[^,&\t])*⟦"  # one side dish
    r"|⟦.*\+ ?\d.*⟧|\s\+⟧[$€£]?\d"  # a surcharge
    r"|(?:[$€£]\d.*|\d[.,]\d\d\b.*|\d ?/[\s/|,]*)⟦.*⟧\s*[$€£]?\d"  # a second price
)
"""A mark that may hold for only one way of ordering the dish, as in "beef or tofu (V)"."""
_ONE_PART = re.compile(r"(?:^[a-z]|[,:\t]| [-–] ).*⟧ ?, ?[^\W\d]|⟧ ?(?:&|and )")
"""The mark in "bun, slaw (vegan), fries" is only the slaw's, and that in "Soup (GF) and a roll" the soup's."""
_ONLY_A_DIET = re.compile(
    rf"(?i)(?:{_DIET}|[\W\d]|\b(?:suitable|for|dish|dishes|items?|made|with|ingredients|recipe|friendly|diets?|choices?"
    r"|certified|meat|are|is|and|or|a|our|all|these|those|this|plat|plato|piatto|gericht)\b)*?"
    r"(?:$|\. |\t|, (?:however|although|please))"
)
_SMALL_PRINT = re.compile(
    r"(?:^|(?<=\.))[^.]*(?i:undercooked|served raw|cooked to order|contain (?:\w+ )?(?:bones|shot)\b)[^.]*\.?"
    rf"|(?:^|(?<=\.))[^.]*{_MARKED}[^.]*|(?:^|(?<=\. ))[*†‡]\W*(?i:these|this)\b[^.]*"
)
"""Words that name foods, but put none in a dish that has no mark."""
_NOTICE = re.compile(
    r"(?i)\b(?:all|every\w*|our|most|some|dishes|food|items|meals|alle|tous|nos|todos|tutti)\b"
    r".*\b(?:contains?|contien\w+|conten[ei]re?|traces|enthalten|(?:fried|cooked) in|suitable for co?eliacs)\b"
    r"|^\W*(?:all|every\w*|most)\b(?![- ](?:day|beef|natural)).*\b(?:are|is) (?:cooked|made|prepared) (?:with|using)"
    r"|\b(?:we|wir|are|sont|werden) (?!do|never|no).{0,30}"
    r"\b(?:fry|fried|frit\w+|cook|cooked|use|cuit\w*|gebraten)\b.{0,60}"
    r"(?:dripping|\blard\b|tallow|\bfat\b|\boil\b|ghee|\bstock\b|nuts\b|schmalz|graisse)"
)
"""A sentence about many dishes, or about what the kitchen cooks in."""


def marks_in(phrase: str, on_request: bool = False) -> set[Mark]:
    """What words such as "vegan" or "gluten-free on request" say."""
    affirmed = re.sub(rf"{_NO}[^,.;]*", "", phrase)
    marks = {mark for mark, spelt in _SPELLINGS.items() if re.search(rf"(?i)\b(?:{spelt})(?!\w)", affirmed)}
    if on_request or re.search(_ON_REQUEST, phrase):
        return {Mark(f"{mark} option") for mark in marks - {Mark.HALAL, Mark.KOSHER}}
    return marks


def sentences(texts: Iterable[str]) -> str:
    """The texts joined by full stops, each once."""
    return ". ".join(dict.fromkeys(text.strip(" .") for text in texts if text))


class Legend:
    """The menu's own codes, and the customary ones for whatever it leaves unexplained."""

    def __init__(self, lines: Sequence[str]) -> None:
        stated, self.line_numbers = _explained([_with_raised_codes(line).strip() for line in lines])
        self._meanings = _CUSTOMARY | stated
        self._diets = tuple(sorted({mark for meaning in stated.values() for mark in marks_in(meaning)}))
        notices = [_SMALL_PRINT.sub("", line) for line in lines if _NOTICE.search(line)]
        unexplained = [line for number, line in enumerate(lines) if number not in self.line_numbers]
        self._notice = sentences([*notices, unread_grid(unexplained)])
        self._numbers_allergens = any(map(_NUMBERED_ALLERGENS.search, lines))
        keyed = "|".join(code for code in stated if code.isalnum() and not marks_in(stated[code]))
        self._bare_codes = keyed and re.compile(
            rf"(?:(?<=[\s)])|(?<=[a-z]{{3}})(?=\d)|^(?=[\d\W]+$))(?:(?i:{keyed})(?:(?<=\D)\d)?\b(?:[,./-] ?| |$)?)+"
            r"(?=[\s,]*(?:$|\t|[(\[/]|[-–] )|(?<=\s)\d|(?<=[A-Z], ))"
        )
        # Where more lines end in a number that can be no code than have a clear price, that number is the price.
        ends_in_price = (re.search(rf"[)\]] ?\d+$|\s(?!(?:{keyed})$)\d+(?:\.\d)?$", line) for line in lines)
        self._has_bare_prices = keyed and sum(map(bool, ends_in_price)) > sum(map(_is_priced, lines))
        # Bare, "Veg" is as often the end of "Mixed Veg".
        letters = "|".join(
            re.escape(code) for code in self._meanings if code[0].isalpha() and code not in ("veg", "nv", "spicy")
        )
        code, joint = rf"(?i:{letters})(?![\w'’&-])\*?(?: {_ON_REQUEST})*", r"[\s,./|&+]*+"
        signs = "".join({*_OTHER_SIGNS} & {*"".join(stated)})
        short = r"(?:[A-Za-z]{1,2}\d?|\d\d?[a-z]?)\b"
        self._token = re.compile(rf"({_PHRASE})|(\w+\+?|{_SIGN})(\*| {_ON_REQUEST})*")
        self._codes = re.compile(
            # In brackets; set apart by a tab or a dash; codes that end a name; lists of codes; symbols.
            rf"[(\[]{_CONTAINS}?{joint}(?:(?:{_PHRASE}|{code}|(?i:veg|spicy)|{short}){joint}){{1,16}}[)\]]"
            rf"|(?:^|(?<=[\t)\]])|(?<=[-–|] )) ?(?:(?:{_PHRASE}\*?|{code}){joint}){{1,8}}(?=\t|$|[(\[$€£\d])"
            rf"|(?<=[\s/])(?:{code}{joint}){{1,8}}(?=\t|$|[(\[$€£\d])"
            rf"|(?<=\s)(?:{short}, ?){{1,12}}{short}(?=\s+[$€£]?\d)"
            rf"|(?<=\s)(?:[A-Za-z]{{1,2}}\d?, ?){{1,12}}{short}(?=\t|$)"
            rf"|{_SYMBOL}{{1,3}}[\ufe0f\u200d]*|(?=\(?[*{signs}]){_SIGN_AFTER_DISH}"
        )

    def take_tags(self, text: str) -> tuple[str, list[str]]:
        """The text without its tags, and the tags: a `Mark` for each diet, and the words of each warning."""
        tags: list[str] = []

        def take_codes(found: re.Match[str]) -> str:
            codes, is_warning = re.subn(_CONTAINS, "", found[0])
            context = f"{found.string[: found.start()]}⟦{codes}⟧{found.string[found.end() :]}"
            meant = [
                tag
                for phrase, code, qualifier in self._token.findall(codes)
                for tag in self._meaning(phrase or code, qualifier, bool(_ONE_WAY.search(context)))
                if not (is_warning and isinstance(tag, Mark))
            ]
            if _DENIED.search(context):
                tags.extend(f"not {tag}" for tag in meant if isinstance(tag, Mark))
                return found[0]
            is_code = codes[1:-1].lower() in self._meanings or (self._numbers_allergens and len(codes) <= 4)
            is_amount = _AMOUNT.fullmatch(codes) and not is_code
            if is_amount or (_ONE_PART.search(context) and all(isinstance(tag, Mark) for tag in meant)):
                return found[0]
            tags.extend(meant)
            return "\t" if "\t" in found[0] else " "

        def take_bare_codes(found: re.Match[str]) -> str:
            for code in re.findall(r"\w+", found[0]):
                tags.extend(self._meaning(code))
            return " "

        text = self._codes.sub(take_codes, _with_raised_codes(_CALORIES.sub(" ", text)))
        if self._bare_codes:
            prices = [one for one in find_prices(text) if one.amount < inf and (self._has_bare_prices or not one.bare)]
            pieces = zip(around(prices, text), [*(text[one.start : one.end] for one in prices), ""], strict=True)
            text = "".join(self._bare_codes.sub(take_bare_codes, words) + price for words, price in pieces)
        tags += (warning.strip(" -–") for warning in _WARNING.findall(text))
        return _WARNING.sub(" ", text), tags

    def _meaning(self, code: str, qualifier: str = "", is_one_way: bool = False) -> Iterable[str]:
        """The tags that one code or phrase stands for. A star, as in "GF*", makes a diet one on request."""
        key = code.lower()
        # "a1" is a kind of "a", though "V1" numbers a dish. Two chillies mean what one does.
        keys = key + qualifier, key, re.sub(r"(?<=^[^v\d])\d$|(?<=\W).+", "", key)
        meaning = next(filter(None, map(self._meanings.get, keys)), code)
        if meaning == code and not code[0].isalnum():  # An emoji means what it shows.
            shown = fold(code[0])
            meaning = shown if ALLERGENS.start(shown) else ""
        # A legend that says any more than the diet may be saying "if you ask".
        if marks := marks_in(meaning, is_one_way or bool(qualifier) or not _ONLY_A_DIET.match(meaning)):
            # "Vegetarian or vegan" promises only the first.
            if Mark.VEGETARIAN in marks and not re.search("and|&", meaning):
                marks.discard(Mark.VEGAN)
            return [*marks, *_WARNING.findall(meaning)]
        if meaning == code and len(code) < 4:
            return [f"allergen {code}"]
        if len(meaning) > _LONGEST_MEANING and code.isalnum():  # "Milk and products thereof" is milk.
            return ALLERGENS.pattern.findall(fold(meaning)) or [meaning]
        return filter(None, [_SMALL_PRINT.sub("", meaning)])

    def item(self, item: MenuItem, tags: Iterable[str]) -> MenuItem:
        """The item with its tags, its section's course and what the menu says of all its dishes, made safe to show."""
        marks = {tag for tag in tags if isinstance(tag, Mark)}
        warnings = list(dict.fromkeys(tag for tag in tags if tag not in marks))
        if allergens := [warning for warning in warnings if fold(warning) in ALLERGENS.all]:
            warnings = [f"contains {', '.join(allergens)}", *(one for one in warnings if one not in allergens)]
        price = item.price if item.price and item.price < inf else None
        return replace(
            item,
            price=price,
            currency=item.currency if price else "",
            course=course_of(item.section) or course_of(item.part),
            marks=tuple(sorted(marks)),
            warning=", ".join(warnings),
            notice=sentences([self._notice, item.notice]),
            legend=self._diets,
            incomplete=_UNEXPLAINED in warnings,
        ).clipped()


def _with_raised_codes(text: str) -> str:
    text = re.sub(r"Δ\b", "∆", text)  # No Greek word ends in this letter, so there it is a sign.
    return _SUPERSCRIPTS.sub(lambda found: f" [{normalize('NFKC', found[0]).strip()}] ", text)


def _is_priced(line: str) -> bool:
    return any(not price.bare for price in find_prices(line))


def _explained(lines: Sequence[str]) -> tuple[dict[str, str], set[int]]:
    """What each code of a legend means, and the numbers of the lines that say so."""
    meanings, numbers = dict[str, str](), set[int]()
    table: list[tuple[range, tuple[str, str]]] = []
    # A sign is a bullet if no dish has it, or if it starts far more lines than it marks.
    uses = Counter(sign.strip("()") for line in lines for sign in _SIGN_IN_USE.findall(line))
    signs = {sign for sign in uses if sum(line.startswith(sign) for line in lines) <= 2 * uses[sign]}
    for number, line in enumerate(lines):
        entries, span = _entries(line, signs), range(number, number + 1)
        if not entries and number and not (table and number - 1 in table[-1][0]) and number - 1 not in numbers:
            # A code may stand in a cell of its own, before or after its meaning. So does the "(a)" of a dish.
            code, meaning = sorted(lines[number - 1 : number + 1], key=len)
            entries = _entries(f"{code} {meaning}", signs - {code[1:-1]})[:1] if _CODE_ALONE.fullmatch(code) else []
            span = range(number - 1, number + 1)
        is_plain = len(entries) == 1 and not re.search(rf"=|{_DIET} \w", line) and ALLERGENS.start(fold(entries[0][1]))
        if is_plain and entries[0][0][0].isalnum():
            table.append((span, entries[0]))
        elif entries:
            for code, meaning in entries:  # Each section may have a footnote of its own under the same sign.
                meanings[code] = sentences([meanings.get(code, ""), meaning]) if code in signs else meaning
            numbers.update(span)
    # "3 Eggs" is a dish, unless it is a row in a table of allergens.
    for (above, first), (below, second) in pairwise(table):
        if below.start - above.stop < 2 and first[1] != second[1]:
            meanings |= [first, second]
            numbers.update(above, below)
    return meanings, numbers


def _entries(line: str, signs: set[str]) -> list[tuple[str, str]]:
    """The codes that a line explains, in lower case, with their meanings. A legend has nothing else but a title."""
    if not (_MAY_EXPLAIN.search(line) or ALLERGENS.within(fold(line))) or _is_priced(line):
        return []
    if prose := _CODE_IN_PROSE.findall(line):
        return [(code.lower(), before + after) for before, code, after in prose]

    def is_meaning(text: str) -> bool:
        words = re.sub(r"^(?:mit|with|con) ", "", fold(text[:40]))
        return bool(
            DIET_PHRASE.match(text) or re.match(rf"{_CONTAINS}|(?i:can be) .*{_DIET}", text) or ALLERGENS.start(words)
        )

    def is_start(found: re.Match[str]) -> bool:
        is_told = found[2] == "=" or (found[1][0] not in _OTHER_SIGNS and is_meaning(line[found.end() :]))
        return is_told or (found[0].strip(" \t()-–:") in signs and len(line) < _LONGEST_FOOTNOTE)

    starts = list(filter(is_start, _CODE_FIRST.finditer(line)))
    if starts and _LEGEND_TITLE.fullmatch(line, 0, starts[0].start()):
        ends = [found.start() for found in starts[1:]]
        entries = [(found[1], line[found.end() : end]) for found, end in zip_longest(starts, ends)]
    else:
        entries = [(code, meaning) for meaning, code in _CODE_LAST.findall(line) if is_meaning(meaning)]
        # "Vegetarian (V)" alone may be a pizza.
        entries = entries if len(entries) > 1 or "=" in line else []
    entries = [(code.lower(), meaning.strip(" \t,;|/·•-–.")) for code, meaning in entries]
    if len(entries) == 1 and "=" not in line:
        [(code, meaning)] = entries
        # "V Vegan burger" is a dish, and "GF Vegan" is two marks.
        is_mark = code in ("gf", "df") and _ONLY_A_DIET.match(meaning) and _CUSTOMARY[code] not in marks_in(meaning)
        gist = re.split("[(:]", meaning)[0]  # A key may go on to list every kind of nut.
        others = ALLERGENS.pattern.sub("", fold(DIET_PHRASE.sub("", gist)))
        is_key = line[0] == "[" or (line[0] == "(" and line[1] in signs)
        is_dish = find_prices(line) or (
            code[0].isalnum() and not is_key and mentions_food(others) and not re.match(_CONTAINS, meaning)
        )
        is_known = len(gist.split()) <= 8 and (is_meaning(meaning) or mentions_food(meaning))
        # Any other sign may only say that a dish is popular.
        is_note = code[0] in _FOOTNOTES or DIET_PHRASE.search(meaning) or combined(food_words(meaning)).named
        if is_mark or is_dish or not (is_known or (is_note and not code.isalnum())):
            return []
    return entries
