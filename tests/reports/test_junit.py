from xml.etree import ElementTree

import pytest

from beamgauge.checks.findings import Finding, NotRun
from beamgauge.checks.result import ValidationResult
from beamgauge.core.paths import FeaturePath
from beamgauge.reports.junit import junit_xml

PATH = FeaturePath(["x"])


@pytest.mark.parametrize(
    ("severities", "strict", "failing"),
    [
        (["error", "warning", "note"], False, ["verdict", "error"]),
        (["warning", "note"], False, []),
        (["warning", "note"], True, ["verdict", "warning", "not run"]),
    ],
)
def test_the_cases_that_fail_are_those_that_fail_the_run(severities, strict, failing):
    findings = [Finding(path=PATH, kind=s, severity=s, expected="e", seen="s") for s in severities]
    result = ValidationResult(records=1, findings=findings, not_run=[NotRun(PATH, "not run", "")])
    [suite] = ElementTree.fromstring(junit_xml([("today", result)], strict=strict))
    assert [case.get("name") for case in suite.findall("*[failure]")] == failing
    totals = [int(suite.get(name)) for name in ("tests", "failures", "skipped")]
    assert totals == [len(severities) + 2, len(failing), int(not strict)]


def test_no_two_cases_have_one_name():
    finding = Finding(path=PATH, kind="DRIFT", severity="error", expected="e", seen="s")
    result = ValidationResult(records=1, findings=[finding, finding])
    [suite] = ElementTree.fromstring(junit_xml([("today", result)], strict=False))
    assert [case.get("name") for case in suite] == ["verdict", "DRIFT", "DRIFT (2)"]
