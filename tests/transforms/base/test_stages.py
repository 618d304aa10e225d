"""The graph of every command is one that any runner can run."""

import pickle

import apache_beam as beam
import pytest
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions, S3Options
from apache_beam.pipeline import PipelineVisitor

from beamgauge import BeamgaugeError
from beamgauge.pipelines.runners import launch
from beamgauge.transforms.base import stages as module

SCHEMA = 'feature { name: "a" type: INT }'


class Primitives(PipelineVisitor):
    """Create is made of others, but runners know it as one."""

    def __init__(self):
        self.found = []

    def enter_composite_transform(self, node):
        if isinstance(node.transform, beam.Create):
            self.found.append(node)

    def visit_transform(self, node):
        if "/Start/" not in node.full_label:
            self.found.append(node)


@pytest.fixture
def graph_of(cli, tmp_path, monkeypatch):
    def graph(runner, *arguments):
        primitives = Primitives()

        def visit(build, *_):
            build(pipeline := beam.Pipeline(runner))
            pipeline.visit(primitives)

        monkeypatch.setattr(launch, "_run", visit)
        monkeypatch.chdir(tmp_path)
        (tmp_path / "a.csv").write_text("a\n1\n")
        (tmp_path / "schema.pbtxt").write_text(SCHEMA)
        assert cli(*arguments, "-o", "out", "--runner", "DirectRunner").status == 0
        return primitives.found

    return graph


def stages(graph):
    return [
        node.full_label.split("/")[-1] for node in graph if isinstance(node.transform, beam.ParDo)
    ]


@pytest.mark.parametrize("runner", ["FnApiRunner", "PortableRunner"])
@pytest.mark.parametrize(
    "command",
    [
        "profile a.csv",
        "validate a.csv --schema schema.pbtxt --quarantine",
        "dataspec a.csv",
    ],
)
def test_a_command_is_one_chain_of_the_plainest_transforms(graph_of, runner, command):
    first, *rest = graph = graph_of(runner, *command.split())
    assert type(first.transform) is beam.Create
    assert {type(node.transform) for node in rest} == {beam.GroupByKey, beam.ParDo}
    for before, node in zip(graph, rest, strict=False):
        assert list(node.inputs) == list(before.outputs.values())
        assert not node.side_inputs
        assert len(node.outputs) == 1


def test_stages_that_are_not_needed_are_left_out(graph_of):
    def of(runner, *flags):
        return " ".join(stages(graph_of(runner, "profile", "a.csv", *flags)))

    work = "Read Merge Finish"
    assert of("PortableRunner") == f"List TellFormats Plan Cut Inspect InferTypes {work}"
    assert of("PortableRunner", "--format", "csv") == f"List Plan Cut Inspect InferTypes {work}"
    assert of("PortableRunner", "--format", "tfrecord") == f"List Plan Cut {work}"
    assert of("FnApiRunner") == work


def stage_on_a_worker(*flags):
    pairs = beam.Pipeline("PortableRunner", PipelineOptions(list(flags))) | beam.Create([(0, 0)])
    step = module.for_each_key(pairs, "Step", list, int).producer.transform
    return pickle.loads(pickle.dumps(step.fn))


def test_a_stage_brings_the_settings_of_filesystems_to_a_worker_that_has_none(monkeypatch):
    stage = stage_on_a_worker("--s3_endpoint_url=http://localhost:1")
    monkeypatch.setattr(FileSystems, "_pipeline_options", None)
    stage.setup()
    assert FileSystems._pipeline_options.view_as(S3Options).s3_endpoint_url == "http://localhost:1"


def test_a_worker_of_another_version_refuses_to_work(monkeypatch):
    stage = stage_on_a_worker()
    monkeypatch.setattr(module, "__version__", "0.0.1")
    with pytest.raises(BeamgaugeError, match=r"a worker has beamgauge 0\.0\.1; install"):
        stage.setup()
