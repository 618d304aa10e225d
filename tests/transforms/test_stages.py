"""The graph of every command is one that any runner can run."""

import apache_beam as beam
import pytest
from apache_beam.pipeline import PipelineVisitor

from beamgauge.pipelines import launch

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

        monkeypatch.setattr(launch, "launch", visit)
        monkeypatch.chdir(tmp_path)
        (tmp_path / "a.csv").write_text("a\n1\n")
        (tmp_path / "schema.pbtxt").write_text(SCHEMA)
        assert cli(*arguments, "-o", "out").status == 0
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
    assert of("PortableRunner") == f"List TellFormats Plan Cut Look SettleTypes {work}"
    assert of("PortableRunner", "--format", "csv") == f"List Plan Cut Look SettleTypes {work}"
    assert of("PortableRunner", "--format", "tfrecord") == f"List Plan Cut {work}"
    assert of("FnApiRunner") == work
