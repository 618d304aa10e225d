"""The targets that call one kernel, and compare what it read with Python's own parsers."""

import csv
import io
import json
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import numpy as np

from beamgauge.coders.columns import Strings
from beamgauge.coders.records import Records
from beamgauge.kernels import cells, dictionaries, objects, rows, times

NONE = Strings.of([])


def csv_cells(data):
    for quote, escape in (ord('"'), ord("\\")), (-1, ord("\\")), (ord('"'), -1):
        scan = rows.Scan(data, ord(","), quote, escape, True)
        for row in np.flatnonzero(scan.states != rows.BLANK)[-2:]:
            only, columns = np.array([row]), np.arange(min(scan.widths[row], 8))
            texts = [scan.texts(only, column, NONE, False)[1].tobytes() for column in columns]
            number_format = ord("."), -1, NONE, NONE
            forms, counts, reals, _ = scan.numbers(
                only, columns, np.ones(len(columns), np.uint8), number_format, True
            )
            for column in np.flatnonzero((forms < cells.TEXT) & (counts > 0)):
                assert reals[column].view(np.float64)[0] == float(texts[column])
            if escape < 0:
                line = data[scan.bounds[row] : scan.bounds[row + 1]].decode("latin-1")
                [expected] = csv.reader(io.StringIO(line, newline=""))
                assert [text.decode("latin-1") for text in texts] == expected[:8]


def number_cells(data):
    """Integers must be exact and floats correctly rounded, with either mark for the point."""
    text = np.array(list(data), np.uint8)
    for point, separator in b".,", b",.":
        [form], [integer], [real] = cells.read_numbers(
            np.array([0, len(data)]), text, point, separator
        )
        if form != cells.TEXT:
            plain = data.replace(bytes([separator]), b"").replace(bytes([point]), b".")
            assert np.array_equal(real, float(plain), equal_nan=True)
            assert form & cells.REAL or integer == int(plain)


def json_values(data):
    """The kernel is given exact buffers, so that any read past a line's end is caught."""
    data = data.decode(errors="ignore").encode()
    lines = Records.of(data.splitlines())
    lines.data = lines.data.copy()
    objects.parse(lines, 100, 1 << 20)
    for line in data.splitlines()[:3]:
        _, faults, shapes = objects.parse(Records.of([line]), 100, 1 << 20)
        if faults or b"Inf" in line or b"NaN" in line:
            continue
        expected = json.loads(line.decode())
        for parent, name, _, levels, _, forms, _, numbers, text in shapes:
            if parent < 0 and not levels and "\ufffd" not in name + text.tobytes().decode():
                found = {objects.STRING: text.tobytes().decode(), objects.REAL: numbers.view(float)}
                if forms in (objects.STRING, objects.REAL, objects.INTEGER, objects.BOOLEAN):
                    assert found.get(forms, numbers) == expected[name]


def iso_times(data):
    if found := times.read_iso(Strings(np.array([0, len(data)]), np.array(list(data), np.uint8))):
        time = datetime.fromisoformat(data.decode())
        since = time.replace(tzinfo=time.tzinfo or UTC) - datetime(1970, 1, 1, tzinfo=UTC)
        assert found[0][0] == since // timedelta(microseconds=1)


def indexed_strings(data):
    indices, *entries = data.split(b",")
    with suppress(IndexError):
        places = np.frombuffer(indices, np.int8).astype(np.int32)
        offsets, text, _ = dictionaries.look_up(places, Strings.of(entries))
        assert Strings(offsets, text).tolist() == [entries[place] for place in places]


CSV_SEEDS = [
    b' id,fare,city,day\r\n1,-2.5,"a ""b"",\nc",2024-01-31\r\n,,,\r\n007,NA,"x\\"y",1e3\n3,4',
    b"!a\tb\n12345678\t0.0000001\n9223372036854775808\t-1\n",
]
JSON_SEEDS = [
    b'{"a":1,"b":-2.5e3,"c":"x\\n\\u00e9\\ud83d\\ude00 and sixteen more bytes","d":true,"e":null}\n'
    b'{"a":[1,null,"2"],"b":{"x":[[],[{"y":18446744073709551615}]]},"c":[[]],"a":NaN}\n{"b":0.25}',
]
TARGETS = {
    "csv_cells": (csv_cells, lambda: CSV_SEEDS),
    "number_cells": (number_cells, lambda: [b" -1,234.5e-3", b"9223372036854775807", b"+inf"]),
    "json_values": (json_values, lambda: JSON_SEEDS),
    "iso_times": (iso_times, lambda: [b"2024-02-29", b"2024-01-31T10:30:59.123456-01:30"]),
    "indexed_strings": (indexed_strings, lambda: [b"\0\1\2\1,a,,more than sixteen bytes"]),
}
