"""Results as JUnit XML: a suite for each data set, and a case for each finding and check."""

from collections import Counter
from collections.abc import Iterable
from xml.etree import ElementTree

from ..checks.result import ValidationResult
from ..core.paths import FeaturePath, subject_name
from ..core.wording import printable


def junit_xml(results: Iterable[tuple[str, ValidationResult]], *, strict: bool) -> bytes:
    root = ElementTree.Element("testsuites", name="beamgauge")
    for name, result in results:
        suite = _add(root, "testsuite", name=name)
        uses: Counter[tuple[str, str]] = Counter()
        verdict = _add(suite, "testcase", classname=name, name="verdict")
        if not result.passed(strict=strict):
            _add(verdict, "failure", message="the data failed validation")
        for finding in result.findings:
            case = _case(suite, uses, finding.path, finding.check or finding.kind, finding.slice)
            text = " ".join([finding.description, *(f"At {at}." for at in finding.locations)])
            if finding.severity == "error" or (strict and finding.severity == "warning"):
                message = f"{finding.headline}. {finding.difference or finding.sentence(3)}"
                failure = _add(case, "failure", type=finding.kind, message=message)
                failure.text = printable(text)
            else:
                _add(case, "system-out").text = printable(f"{finding.severity}: {text}")
        with_findings = {finding.check for finding in result.findings}
        for check in result.checks:  # So that a CI system can tell when it began to fail.
            if check.name not in with_findings:
                _case(suite, uses, check.path, check.name, None)
        for skipped in result.not_run:
            case = _case(suite, uses, skipped.path, skipped.check, skipped.slice)
            _add(case, "failure" if strict else "skipped", message=skipped.reason)
        for total, path in {"tests": "*", "failures": "*/failure", "skipped": "*/skipped"}.items():
            suite.set(total, str(len(suite.findall(path))))
    ElementTree.indent(root)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True)


def _case(
    suite: ElementTree.Element, uses: Counter, path: FeaturePath, check: str, slice_: str | None
) -> ElementTree.Element:
    """CI systems show only one case of a name, so one that repeats gets a number."""
    feature = subject_name(path)
    name = check if slice_ is None else f"{check} in {slice_}"
    uses[feature, name] += 1
    if uses[feature, name] > 1:
        name += f" ({uses[feature, name]})"
    return _add(suite, "testcase", classname=feature, name=name)


def _add(parent: ElementTree.Element, tag: str, **attributes: str) -> ElementTree.Element:
    """XML has no way to hold a control character."""
    return ElementTree.SubElement(parent, tag, {k: printable(v) for k, v in attributes.items()})
