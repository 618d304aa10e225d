"""TFDV's DetectFeatureSkew."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY
from functools import partial
from operator import itemgetter
from typing import Any

import apache_beam as beam
from apache_beam.transforms.window import GlobalWindows

from ..audits.tfdv.pairing import BASE, TEST, Pairing, Tallies
from ..coders.decoding import decode_block
from ..coders.records import Records
from ..core.errors import OptionError
from ..core.parcels import pack, unpack
from ..joins.routing import Chunk, Router, portions
from .base.batching import BatchRecords, RecordList
from .base.stages import for_each_key, workers_of
from .base.transform import Transform

_TALLIES = -1  # The key of what is no chunk.


class DetectFeatureSkew(Transform):
    """A pair of PCollections of Examples, parsed or serialized, to how those of one id differ.

    It gives two PCollections: a FeatureSkew for each feature, and a sample of SkewPairs.

    Args:
        identifier_features: The features that identify a record.
        features_to_ignore: Those that are not compared.
        sample_size: How many pairs that differ to keep.
        float_round_ndigits: Round floats to this many places before comparing them.
        allow_duplicate_identifiers: Compare all the pairs of an id that repeats, and not none.
        all_outputs: Give a dict of `skew_results`, `skew_pairs`, `match_stats` and
            `confusion_pairs`.
        confusion_features: The features whose pairs of values are counted in `confusion_pairs`.

    Examples:
        >>> with beam.Pipeline("FnApiRunner") as p:
        ...     sides = p | "Train" >> beam.Create(records), p | "Serve" >> beam.Create(records)
        ...     skews, pairs = sides | beamgauge.DetectFeatureSkew(["price"])
        ...     _ = skews | beam.Map(lambda skew: print(skew.feature_name, skew.match_count))
        city 3
    """

    identifier_features: Sequence[str]
    features_to_ignore: Sequence[str] | None = None
    sample_size: int = 0
    float_round_ndigits: int | None = None
    allow_duplicate_identifiers: bool = False
    _: KW_ONLY
    all_outputs: bool = False
    confusion_features: Sequence[str] = ()

    def expand(self, examples: Any) -> Any:
        pairing = self._pairing()
        base, test = examples
        if not (base.windowing.is_default() and test.windowing.is_default()):
            raise OptionError("skew is between whole data sets: it needs the global window")
        partitions = workers_of(base.pipeline).count
        dealt = [
            records
            | f"Serialize[{side}]" >> beam.Map(_serialized)
            | f"Batch[{side}]" >> beam.ParDo(BatchRecords())
            | f"Deal[{side}]" >> beam.ParDo(_Deal(pairing, side, partitions))
            for side, records in ((BASE, base), (TEST, test))
        ]
        nothing = base.pipeline | "EvenIfEmpty" >> beam.Create([(_TALLIES, pack(Tallies()))])
        parts = (*dealt, nothing) | "BothSides" >> beam.Flatten()
        tallies = for_each_key(parts, "Compare", partial(_compare, pairing), tuple[int, bytes])
        messages = for_each_key(tallies, "Sum", partial(_messages, pairing), Any)
        outputs = {
            name: messages | name >> beam.FlatMap(itemgetter(name)) for name in Tallies().messages()
        }
        return outputs if self.all_outputs else (outputs["skew_results"], outputs["skew_pairs"])

    def _pairing(self) -> Pairing:
        if not self.identifier_features or isinstance(self.identifier_features, str):
            raise OptionError("identifier_features must be a list of one feature or more")
        if self.confusion_features and not self.all_outputs:
            raise OptionError("confusion_features are given only with all_outputs=True")
        return Pairing(
            self.identifier_features,
            self.features_to_ignore or (),
            self.sample_size,
            self.float_round_ndigits,
            self.allow_duplicate_identifiers,
            self.confusion_features,
        )


def _serialized(example: Any) -> Any:
    return example.SerializeToString() if hasattr(example, "SerializeToString") else example


class _Deal(beam.DoFn):
    def __init__(self, pairing: Pairing, side: str, partitions: int) -> None:
        self._pairing, self._side, self._partitions = pairing, side, partitions

    def start_bundle(self) -> None:
        self._router, self._without_id = Router(self._partitions, None), 0

    def process(self, batch: RecordList) -> Iterator[tuple[int, bytes]]:
        records = self._pairing.hashed(decode_block(Records.of(batch), feature_lists=False))
        self._without_id += len(batch) - len(records)
        self._router.add(self._side, records)
        return _packed(self._router.dealt())

    def finish_bundle(self) -> Any:
        tallies = Tallies()
        tallies.matching[f"{self._side}_missing_id_count"] = self._without_id
        outputs = [(_TALLIES, pack(tallies)), *_packed(self._router.chunks())]
        return map(GlobalWindows.windowed_value, outputs)


def _packed(chunks: list[tuple[int, Chunk]]) -> Iterator[tuple[int, bytes]]:
    return ((number, pack(chunk)) for number, chunk in chunks)


def _compare(pairing: Pairing, parcels: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """The parcels of a key are all chunks, or all tallies."""
    found = list(map(unpack, parcels))
    tallies = map(pairing.compare, portions(found, None)) if isinstance(found[0], Chunk) else found
    return ((_TALLIES, pack(each)) for each in tallies)


def _messages(pairing: Pairing, parcels: Iterable[bytes]) -> list[dict[str, list[Any]]]:
    total = Tallies()
    for parcel in parcels:
        total.merge(unpack(parcel), pairing.sample_size)
    return [total.messages()]
