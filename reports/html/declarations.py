"""What a schema says of a feature, in a few words."""

from typing import Any

from ...checks.constraints.declared import bound
from ...checks.constraints.domains.times import EARLIEST, LATEST
from ...core.paths import FeaturePath
from ...core.schema_index import SchemaIndex
from ...core.schema_types import TYPE_TAG, tag_of, tagged_type
from ...core.wording import count, percent, show


def bounds(index: SchemaIndex, path: FeaturePath) -> tuple[float | None, float | None]:
    field, domain = index.domain(path)
    return _ends(domain) if field in ("int_domain", "float_domain") else (None, None)


def presence(feature: Any) -> str:
    share = feature.presence.min_fraction
    if not 0 < share <= 1:
        return "optional"
    return "required" if share == 1 else f"in at least {percent(share)}"


def valency(feature: Any) -> str:
    if feature.HasField("shape"):
        sizes = [dimension.size for dimension in feature.shape.dim] or [1]
        return count(sizes[0], "value") if len(sizes) == 1 else f"shape {sizes}"
    is_flat = feature.HasField("value_count")
    levels = [feature.value_count] if is_flat else feature.value_counts.value_count
    ranges = [_range(*_ends(level)) for level in levels]
    text = " × ".join(part or "any number of" for part in ranges)
    noun = "value" if text in ("1", "at least 1", "at most 1") else "values"
    return text and f"{text} {noun}"


def domain(index: SchemaIndex, path: FeaturePath) -> str:
    field, message = index.domain(path)
    feature = index.features[path]
    if (logical_type := tagged_type(feature)) and logical_type.is_instant:
        first, last = (tag_of(feature, key) for key in (EARLIEST, LATEST))
        limits = [first and f"from {first}", last and f"up to {last}"]
        return " ".join(filter(None, [logical_type.name, *limits]))
    if logical_type and field is None:
        return tag_of(feature, TYPE_TAG) or ""
    if field == "string_domain":
        return f"a domain of {len(message.value):,}"
    if field == "domain":
        return f"the unknown domain {message!r}"
    if field in (None, "struct_domain"):
        return ""
    return _range(*bounds(index, path)) or str(field).removesuffix("_domain").replace("_", " ")


def _ends(message: Any) -> tuple[Any, Any]:
    return bound(message, "min"), bound(message, "max")


def _range(least: float | None, most: float | None) -> str:
    if least is None:
        return "" if most is None else f"at most {show(most)}"
    if most is None:
        return f"at least {show(least)}"
    return show(least) if least == most else f"{show(least)} to {show(most)}"
