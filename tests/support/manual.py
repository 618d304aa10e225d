"""The files that the manual's pages show."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FILE = re.compile(r'^```\w+ title="(.+?)"\n(.*?)^```', re.DOTALL | re.MULTILINE)


def write_files_of(page):
    """Each block with a title is a file of that name."""
    for name, content in FILE.findall(page.read_text()):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content)
