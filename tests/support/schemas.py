"""Short ways from records to findings."""

from google.protobuf import text_format
from tensorflow_metadata.proto.v0 import schema_pb2

from beamgauge import Profile, StatsOptions, validate
from beamgauge.coders.decoding import decode_block
from beamgauge.coders.records import Records
from beamgauge.profiling.profiler import Profiler


def schema_of(text):
    return text_format.Parse(text, schema_pb2.Schema())


def state_from(records, **options):
    return Profiler(StatsOptions(**options)).run([decode_block(Records.of(records))])


def profile_of(records, **options):
    return Profile(state_from(records, **options))


def statistics_of(records, **options):
    return profile_of(records, **options).statistics(StatsOptions(**options))


def result_of(records, schema, *, check_records=True, environment=None, **arguments):
    """Without record checks, validation has only statistics that were made with no schema."""
    schema = schema_of(schema) if isinstance(schema, str) else schema
    options = {"schema": schema, "environment": environment} if check_records else {}
    profile = profile_of(records, vocab_paths=arguments.get("vocab_paths"), **options)
    return validate(profile, schema, environment=environment, **arguments)


def kinds(result):
    return sorted((str(finding.path), finding.kind) for finding in result.findings)
