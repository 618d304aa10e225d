"""The manual's recipe for Airflow, run by Airflow itself."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.manual import ROOT, write_files_of

pytestmark = pytest.mark.skipif(
    "BEAMGAUGE_PEERS" not in os.environ, reason="BEAMGAUGE_PEERS does not name the peers' folder"
)


def airflow(*arguments):
    program = Path(os.environ["BEAMGAUGE_PEERS"], "airflow/bin/airflow")
    settings = {
        "AIRFLOW_HOME": os.getcwd(),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]]),
    }
    done = subprocess.run(
        [program, *arguments], env=os.environ | settings, capture_output=True, text=True
    )
    return done.returncode, done.stdout + done.stderr


def test_a_faulty_day_stops_the_training_until_it_is_accepted(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("demo", "-o", "demo")
    write_files_of(ROOT / "docs/recipes.md")
    assert airflow("db", "migrate")[0] == 0

    status, log = airflow("dags", "test", "rentals", "2024-05-17")
    assert status == 1 and "distance_km" in log and "Training on" not in log

    cli("history", "demo/history", "--accept", "2024-05-17")
    status, log = airflow("dags", "test", "rentals", "2024-05-17")
    assert status == 0 and "Training on" in log
