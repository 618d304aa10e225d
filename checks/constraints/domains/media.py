"""Images, audio and video. A chunk of content has no format, so its type is all that is checked."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

import numpy as np

from ....accumulators.violations import BlockViolations
from ....coders.blocks import Block
from ....coders.columns import Strings
from ....coders.media import AUDIO, IMAGE_FORMATS, VIDEO, are_images
from ....core.kinds import Kind
from ....core.wording import count, percent
from ....kernels.checks import lengths_outside
from ....schemas.edits import Edit
from ..constraint import Breach, Constraint, Evidence, Flaw, RecordConstraint, Verdict
from ..declared import DOMAIN_SPECIFICATION, Declared
from ..limits import Limit, limits_of
from .formats import Formatted

FIELDS = """
    Feature.image_domain ImageDomain.minimum_supported_image_fraction
    ImageDomain.max_image_byte_size
    Feature.audio_domain Feature.video_domain Feature.content_chunk_domain
"""


def of_feature(declared: Declared) -> Iterator[Constraint]:
    if not declared.context.index.is_media(declared.path) or not declared.kinds(Kind.BYTES):
        return
    if declared.domain_field != "image_domain":
        constraint = Audio if declared.domain_field == "audio_domain" else Video
        yield constraint(*declared.values_of(Kind.BYTES))
        return
    path = declared.path
    about = path, declared.domain, declared.domain_address
    for limit in limits_of(*about, "{}imum_supported_image_fraction", DOMAIN_SPECIFICATION, 1):
        if isinstance(limit, Flaw):
            yield limit
        else:
            yield (Images if limit.value == 1 else MostlyImages)(path, limit)
    for limit in limits_of(*about, "{}_image_byte_size", DOMAIN_SPECIFICATION):
        yield limit if isinstance(limit, Flaw) else SmallEnough(path, limit)


class Audio(Formatted):
    expected, pattern = "audio in a known container", AUDIO
    stored_as = "Audio(path={path}, kind={kind})"


class Video(Formatted):
    expected, pattern = "video in a known container", VIDEO
    stored_as = "Video(path={path}, kind={kind})"


@dataclass(frozen=True)
class Images(Constraint):
    limit: Limit

    anomaly = "LOW_SUPPORTED_IMAGE_FRACTION"
    stored_as = "Images(path={path})"

    @property
    def expected(self) -> str:
        return "whole BMP, GIF, JPEG or PNG images"

    def check(self, block: Block) -> BlockViolations | None:
        column = block.column(self.path, Kind.BYTES)
        if column is None or not len(broken := np.flatnonzero(~are_images(column.values))):
            return None
        return BlockViolations(column.rows_of_values(broken))

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        feature, violations = evidence.feature, evidence.violations
        if feature is None or feature.kind != Kind.BYTES or not (total := feature.value_count):
            return
        if violations:
            broken = int(violations.amount)
        elif formats := evidence.data.tallies(self.path, "image_format_histogram"):
            total = int(sum(formats.values()))
            broken = int(sum(n for name, n in formats.items() if name.upper() not in IMAGE_FORMATS))
        else:
            yield self.not_run()
            return
        share = (total - broken) / total
        if broken and (self.limit.value == 1 or self.limit.excludes(share)):
            which = "some" if violations else percent(1 - share)
            shown = f"{which} of the values are broken or of another format"
            yield Breach(shown, [self.limit.moved_to(share)])


class MostlyImages(Images):
    quarantines = False
    stored_as = "MostlyImages(path={path})"

    @property
    def expected(self) -> str:
        return f"at least {percent(self.limit.value)} of the values to be {super().expected}"


@dataclass(frozen=True)
class SmallEnough(RecordConstraint):
    limit: Limit

    anomaly, fault = "MAX_IMAGE_BYTE_SIZE_EXCEEDED", "there are larger images"
    stored_as = "SmallEnough(path={path}, limit={limit})"

    @property
    def expected(self) -> str:
        return f"images of at most {count(self.limit.value, 'byte')}"

    def check(self, block: Block) -> BlockViolations | None:
        column = block.column(self.path, Kind.BYTES)
        if column is None:
            return None
        large = lengths_outside(cast(Strings, column.values).offsets, 0, self.limit.value)
        return BlockViolations(column.rows_of_values(large)) if len(large) else None

    def is_broken_in(self, evidence: Evidence) -> bool | None:
        if evidence.feature is None or not evidence.feature.has(Kind.BYTES):
            return False
        longest = evidence.feature.text.longest
        return None if longest is None else self.limit.excludes(longest)

    def repair(self, evidence: Evidence) -> list[Edit]:
        return [self.limit.moved_to(evidence.feature.text.longest if evidence.feature else None)]
