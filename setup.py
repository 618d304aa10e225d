"""The checkout is the package: `coders/` installs as `beamgauge.coders`."""

import os
import tempfile
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_py import build_py

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
}
# Fused multiply-adds would round the compensated sums differently from one CPU to the next.
FLAGS = ["-O3", "-g0", "-ffp-contract=off"]
# Cython's error handling makes small functions look too large for GCC to inline. Clang ignores it.
INLINING = [
    "--param=max-inline-insns-single=1500",
    "--param=large-function-growth=1000",
    "--param=inline-unit-growth=400",
]


class BuildWithRecipe(build_py):
    """The wheel carries what rebuilds it on a remote worker, but not this file as a module."""

    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            package = Path(self.build_lib, "beamgauge")
            self.copy_file("setup.py", str(package / "setup.py.in"))
            self.copy_file("pyproject.toml", str(package))
            self.copy_file("README.md", str(package))

    def find_package_modules(self, package: str, package_dir: str) -> list[tuple[str, str, str]]:
        modules = super().find_package_modules(package, package_dir)
        return [module for module in modules if module[:2] != ("beamgauge", "setup")]


def kernels() -> list[Extension]:
    extensions = [
        Extension(
            f"beamgauge.kernels.{source.stem}",
            [source.as_posix()],
            include_dirs=["kernels"],
            extra_compile_args=FLAGS + INLINING if source.stem == "decoding" else FLAGS,
        )
        for source in sorted(Path("kernels").glob("*.pyx"))
    ]
    # Cython finds a cimported module by its package's name, which the checkout need not have.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "beamgauge").symlink_to(Path.cwd())
        return cythonize(extensions, include_path=[folder], compiler_directives=DIRECTIVES)


setup(
    package_dir={"beamgauge": "."},
    packages=[
        "beamgauge",
        *(f"beamgauge.{name}" for name in find_packages(exclude=["tests*", "benchmarks*"])),
    ],
    ext_modules=kernels(),
    cmdclass={"build_py": BuildWithRecipe},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
