"""Looking at the cells of a column of text: are they numbers, times or words?"""

import numpy as np
import pyarrow.compute as pc

from ....core.logical_types import LogicalType
from ....core.options import ReadOptions
from ....kernels import cells
from ...columns import Strings
from ...logical.parsing import usual_iso_type
from ...logical.spelling import Numbers, Spelling
from ...logical.telling import fitting_types
from ...patterns import matching
from ...records import Origins
from .looks import MOST_STRAYS, Cell, Rank, Seen

_WITH_COMMAS = r"^ *[-+]?(\d+,\d+|\d{1,3}((,\d{3})+(\.\d+)?|([. ]\d{3})+(,\d+)?)) *$"

# Patterns match bytes, so characters beyond ASCII are given in UTF-8.
_SPACE = r"( |\xc2\xa0|\xe2\x80[\x89\xaf])"
_CURRENCY = r"(\$|\xc2[\xa3\xa5]|\xe2\x82[\xa0-\xbf])"
_SIGN = r"([-+]|\xe2\x88\x92)"
_DIGITS = rf"((\d{{1,3}}(({_SPACE}|[,.']|\xe2\x80\x99)\d{{3}})+|\d+)([.,]\d+)?|[.,]\d+)"
_UNIT = (
    rf"({_SPACE}?(%|{_CURRENCY}|\xc2\xb0[CF]?|[kmc]?[gml]|lbs?|m?s|[kKMG]B?)"
    rf"|{_SPACE}[A-Za-z\x80-\xff][A-Za-z\x80-\xff/]{{0,7}})"
)
_AMOUNT = rf"({_CURRENCY}{_SPACE}?|(USD|EUR|GBP|JPY|CHF){_SPACE})?{_SIGN}?{_DIGITS}{_UNIT}?"
# Numbers as spreadsheets show them: 1 804.50, 12.5 kg, $5, 12%, (5), 5- and so on.
_DRESSED = rf"^ *({_SIGN}?{_AMOUNT}-?|\({_AMOUNT}\)) *$"


def see_cells(
    texts: Strings, places: Origins, spelling: Spelling, options: ReadOptions
) -> Seen | None:
    """Of CSV, in which any cell may be a number. None if they are all missing."""
    if not options.date_format and (usual := usual_iso_type(texts)):
        return Seen(Rank.BYTES, (usual,), _cell(texts, places, 0), has_words=True)
    numbers = spelling.read(texts)
    filled = np.flatnonzero(~numbers.is_missing)
    if not len(filled):
        return None
    forms = numbers.forms[filled]
    others = filled[forms == cells.TEXT]
    types: tuple[LogicalType, ...] = ()
    if len(others) or options.date_format:
        present = texts[filled] if len(filled) < len(texts) else texts
        types = fitting_types(present, options.date_format)
    if (forms & cells.PADDED).any():
        return Seen(Rank.BYTES, types, has_codes=True)
    if not len(others):
        return Seen(_rank_of_numbers(texts, numbers), types, surplus=len(filled))
    if types:
        return Seen(Rank.BYTES, types, _cell(texts, places, others[0]), has_words=True)

    example, texts, places = _cell(texts, places, others[0]), texts[others], places.take(others)
    asks = options.decimal == "auto" and not options.thousands and ord(",") in texts.data
    if asks and matching(texts, _WITH_COMMAS).all():
        return Seen(Rank.UNCLEAR, example=example, surplus=len(filled))
    words = np.flatnonzero(~matching(texts, _DRESSED))
    array = texts[words].to_arrow()
    firsts = {
        text.as_py(): places[words[pc.index(array, text).as_py()]]
        for text in pc.unique(array)[: MOST_STRAYS + 1]
    }
    # With --decimal . the user has asked for numbers with commas to be kept as text.
    is_meant = options.decimal == "." and matching(texts, _WITH_COMMAS).all()
    surplus = len(filled) - 2 * len(words)
    return Seen(Rank.BYTES, (), example, bool(len(words)), bool(is_meant), surplus, firsts)


def see_strings(texts: Strings, places: Origins, options: ReadOptions) -> Seen | None:
    """Of JSON, in which a string is never a number."""
    if not len(texts):
        return None
    types = fitting_types(texts, options.date_format)
    return Seen(Rank.BYTES, types, _cell(texts, places, 0), has_words=True, has_codes=True)


def _rank_of_numbers(texts: Strings, numbers: Numbers) -> Rank:
    reals = np.flatnonzero((numbers.forms == cells.REAL) & ~numbers.is_missing)
    if not len(reals):
        return Rank.INT
    are_long = np.abs(numbers.reals[reals]).min() >= 2.0**63
    are_ids = are_long and matching(texts[reals], r"^ *[-+]?\d+ *$").all()
    return Rank.LONG_ID if are_ids else Rank.FLOAT


def _cell(texts: Strings, places: Origins, index: int) -> Cell:
    return Cell(places[index], texts[np.array([index])].tolist()[0])
