"""Our dataspecs against those of ydf, which runs in the peer's environment."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from beamgauge import DataSpecification, infer_dataspec
from support.dataspecs import GUIDES, differences, guide, random_records
from support.records import frames

pytestmark = pytest.mark.skipif(
    "BEAMGAUGE_PEERS" not in os.environ, reason="BEAMGAUGE_PEERS does not name the peers' folder"
)


def ask_ydf(function, questions):
    python = Path(os.environ["BEAMGAUGE_PEERS"], "tf/bin/python")
    run = subprocess.run(
        [python, Path(__file__).with_name("ydf_peer.py"), function],
        input=json.dumps(questions),
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr[-3000:]
    return json.loads(run.stdout)


def test_ydf_learns_the_same_model_of_adult_from_our_dataspec(shared, cli, tmp_path):
    data = shared / "data/adult/adult_train.recordio.gz"
    (tmp_path / "guide").write_text(
        'column_guides { column_name_pattern: "age" ignore_column: true }'
    )
    flags = {"ours.pb": [], "ours.pbtxt": [], "ageless.pb": ["--guide", tmp_path / "guide"]}
    for name, more in flags.items():
        assert cli("dataspec", data, "-o", tmp_path / name, "--label", "income", *more).status == 0
    task = {
        "path": f"tfrecord:{data}",
        "label": "income",
        "test": f"csv:{data.parent}/adult_test.csv",
    }
    specs = [None, *(str(tmp_path / name) for name in flags)]
    own, binary, text, ageless = ask_ydf("train", [task | {"dataspec": spec} for spec in specs])
    assert len(set(own)) > 100
    assert binary == own
    assert text == own
    assert ageless != own  # So the dataspec that is given is the one that is used.


def test_random_records_give_ydfs_dataspec(tmp_path):
    random, cases = np.random.default_rng(0), []
    for number in range(25):
        (path := tmp_path / str(number)).write_bytes(
            frames(random_records(random, 40 + 35 * number))
        )
        cases += [(path, text) for text in GUIDES]
    questions = [{"path": f"tfrecord-nocompression:{path}", "guide": text} for path, text in cases]
    for (path, text), answer in zip(cases, ask_ydf("infer", questions), strict=True):
        theirs = DataSpecification.FromString(bytes.fromhex(answer))
        assert differences(infer_dataspec(path, guide(text)), theirs) == set(), (path, text)
