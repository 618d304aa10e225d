"""Taking integers as floats, since a table's column is INT on a day when all are whole."""

from ..accumulators.accumulator import EVERYTHING, Group, Subject
from ..accumulators.features.first_seen import FirstSeen
from ..core.kinds import Kind
from ..core.schema_index import SchemaIndex, kind_of


def widened(groups: dict[Subject, Group], schema: SchemaIndex) -> dict[Subject, Group]:
    """The groups with tables' integers as floats, where a feature has or declares floats."""
    paths = {
        subject.path
        for subject, group in groups.items()
        if subject.kind == Kind.INT
        and subject.slice == EVERYTHING
        and (first := group.get(FirstSeen.section, FirstSeen()).location)
        and first.unit == "row"
        and _wants_floats(subject, groups, schema)
    }
    whole = [
        subject
        for subject in groups
        if subject.kind == Kind.INT and subject.path in paths and not subject.parsed
    ]
    result = dict(groups)
    for subject in whole:
        group = {name: statistic.as_floats() for name, statistic in result.pop(subject).items()}
        target = subject._replace(kind=Kind.FLOAT)
        for name, statistic in result.get(target, {}).items():
            if group.setdefault(name, statistic) is not statistic:
                group[name].merge(statistic)
        result[target] = group
    return result


def _wants_floats(subject: Subject, groups: dict[Subject, Group], schema: SchemaIndex) -> bool:
    feature = schema.features.get(subject.path)
    declared = Kind.NONE if feature is None else kind_of(feature)
    return declared == Kind.FLOAT or (not declared and subject._replace(kind=Kind.FLOAT) in groups)
