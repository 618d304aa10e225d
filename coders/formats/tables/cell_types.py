"""Inspecting the cells of a column of text: are they numbers, times or words?"""

import numpy as np
import pyarrow.compute as pc

from ....core.locations import Location
from ....core.logical_types import DATE, TIMESTAMP, LogicalType
from ....core.options import ReadOptions
from ....kernels import cells
from ...columns import Strings
from ...logical.detection import candidate_types
from ...logical.number_format import EXACT_IN_A_FLOAT, NumberFormat, Numbers
from ...logical.parsing import parse, usual_iso_type
from ...patterns import matching
from ...records import Origins
from .evidence import MOST_WORDS, Cell, Evidence, Rank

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
_FORMATTED = rf"^ *({_SIGN}?{_AMOUNT}-?|\({_AMOUNT}\)) *$"


def inspect_cells(
    texts: Strings, places: Origins, number_format: NumberFormat, options: ReadOptions
) -> Evidence | None:
    """Of CSV, in which any cell may be a number. None if they are all missing."""
    if not options.date_format and (usual := usual_iso_type(texts)):
        return Evidence(Rank.BYTES, _widened((usual,)), _cell(texts, places, 0), has_text=True)
    numbers = number_format.read(texts)
    filled = np.flatnonzero(~numbers.is_missing)
    if not len(filled):
        return None
    forms = numbers.forms[filled]
    others = filled[forms == cells.TEXT]
    types: tuple[LogicalType, ...] = ()
    bad_date = None
    if len(others) or options.date_format:
        present = texts[filled] if len(filled) < len(texts) else texts
        types, bad_date = _inspect_types(present, places.take(filled), options.date_format)
    if (forms & cells.PADDED).any():
        return Evidence(Rank.BYTES, types, has_codes=True)
    if not len(others):
        return _inspect_numbers(texts, numbers)._replace(types=types, excess_numbers=len(filled))
    if types:
        return Evidence(Rank.BYTES, types, _cell(texts, places, others[0]), has_text=True)

    example, texts, places = _cell(texts, places, others[0]), texts[others], places.take(others)
    asks = options.decimal == "auto" and not options.thousands and ord(",") in texts.data
    if asks and matching(texts, _WITH_COMMAS).all():
        return Evidence(Rank.UNCLEAR, example=example, excess_numbers=len(filled))
    words = np.flatnonzero(~matching(texts, _FORMATTED))
    firsts = _first_words(texts[words], places.take(words))
    # With --decimal . the user has asked for numbers with commas to be kept as text.
    is_meant = options.decimal == "." and matching(texts, _WITH_COMMAS).all()
    excess_numbers = len(filled) - 2 * len(words)
    return Evidence(
        Rank.BYTES,
        example=example,
        has_text=bool(len(words)),
        has_codes=bool(is_meant),
        excess_numbers=excess_numbers,
        words=firsts,
        bad_date=bad_date,
    )


def inspect_strings(texts: Strings, places: Origins, options: ReadOptions) -> Evidence | None:
    """Of JSON, in which a string is never a number."""
    if not len(texts):
        return None
    types, bad_date = _inspect_types(texts, places, options.date_format)
    example = _cell(texts, places, 0)
    return Evidence(Rank.BYTES, types, example, has_text=True, has_codes=True, bad_date=bad_date)


def inspect_strings_among_numbers(texts: Strings, places: Origins, numbers: int) -> Evidence:
    """Of JSON: the strings of a field that also has so many numbers."""
    return Evidence(
        Rank.BYTES,
        example=_cell(texts, places, 0),
        has_text=True,
        excess_numbers=numbers - len(texts),
        words=_first_words(texts, places),
    )


def _first_words(texts: Strings, places: Origins) -> dict[bytes, Location]:
    array = texts.to_arrow()
    firsts = pc.unique(array)[: MOST_WORDS + 1]
    return {text.as_py(): places[pc.index(array, text).as_py()] for text in firsts}


def _inspect_types(
    texts: Strings, places: Origins, date_format: str | None
) -> tuple[tuple[LogicalType, ...], Cell | None]:
    """The types that all the texts can be of; or, if most are dates, the first that is not."""
    if types := candidate_types(texts, date_format):
        return _widened(types), None
    ends = (texts[np.array([index])] for index in (0, len(texts) - 1))
    likely = {t for end in ends for t in _widened(candidate_types(end, date_format))}
    fitting = {t: parse(texts, t).fits for t in sorted(likely, key=repr) if t.is_instant}
    if TIMESTAMP in fitting and fitting[TIMESTAMP].all():
        return (TIMESTAMP,), None
    fits = max(fitting.values(), key=np.sum, default=np.zeros(1, bool))
    return (), _cell(texts, places, int(fits.argmin())) if 0.5 < fits.mean() < 1 else None


def _widened(types: tuple[LogicalType, ...]) -> tuple[LogicalType, ...]:
    """Where other cells have timestamps, a date is its midnight."""
    return (DATE, TIMESTAMP) if types == (DATE,) else types


def _inspect_numbers(texts: Strings, numbers: Numbers) -> Evidence:
    is_real, sizes = (numbers.forms == cells.REAL) & ~numbers.is_missing, np.abs(numbers.reals)
    is_long_id = is_real & (sizes >= 2.0**63)
    if len(vast := np.flatnonzero(is_long_id)):
        is_long_id[vast] = matching(texts[vast], r"^ *[-+]?\d+ *$")
    is_long = is_long_id | ((numbers.forms == cells.INTEGER) & (sizes >= EXACT_IN_A_FLOAT))
    whole = Rank.LONG_ID if is_long_id.any() else Rank.INT
    rank = Rank.FLOAT if (is_real & ~is_long_id).any() else whole
    return Evidence(rank, has_long_integers=bool(is_long.any()))


def _cell(texts: Strings, places: Origins, index: int) -> Cell:
    return Cell(places[index], texts[np.array([index])].tolist()[0])
