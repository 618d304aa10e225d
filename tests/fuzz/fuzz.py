"""Coverage-guided fuzzing of one of our parsers: fuzz.py TARGET CORPUS [libFuzzer's flags]

Whatever the input, a parser gives a result that its users can work with, or raises our own error.
"""

import sys
from importlib import import_module
from pathlib import Path

import atheris
import numpy as np

ROOT = Path(__file__).parents[2]
MODULES = "text_kernels", "tables", "records"  # The quickest to import comes first.
# Instrumenting a module is slow, and these parse nothing that a target gives them.
UNGUIDED = [
    ".".join(["beamgauge", *file.relative_to(ROOT).with_suffix("").parts])
    for folder in ("checks", "history", "reports", "results", "schemas")
    for file in (ROOT / folder).rglob("*.py")
]


def find(name):
    with atheris.instrument_imports(include=["beamgauge"], exclude=UNGUIDED):
        for module in map(import_module, MODULES):
            if name in module.TARGETS:
                return module.TARGETS[name]
    sys.exit(f"there is no target {name!r}")


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT / "tests"))
    target, seeds = find(sys.argv.pop(1))
    np.seterr(all="ignore")  # Absurd numbers overflow, which is no fault.
    if (corpus := Path(sys.argv[1])).is_dir():
        for number, seed in enumerate(seeds()):
            (corpus / f"seed-{number}").write_bytes(seed)
    atheris.Setup(sys.argv, target)
    atheris.Fuzz()
