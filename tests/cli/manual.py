"""Takes commands out of the README and the manual, and runs them."""

import os
import re
import tempfile
from pathlib import Path

from support import COVFOLD, ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(page, heading=None):
    """A page of docs/ or the README, or only what stands under one of its headings."""
    (path,) = (path for path in PAGES if path.stem == page)
    text = path.read_text("utf-8")
    return text.split(f"\n## {heading}\n")[1].split("\n## ")[0] if heading else text


def blocks(page, language="sh", heading=None):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", text_of(page, heading))


def shell(commands, status=0, **variables):
    """Runs commands as a user would, with covfold and then the drop-ins on PATH."""
    with tempfile.TemporaryDirectory() as programs:
        Path(programs, "covfold").symlink_to(COVFOLD)
        path = os.pathsep.join([programs, str(COVFOLD.parent / "compat"), os.environ["PATH"]])
        return run(
            "sh", "-ec", commands, status=status, env=os.environ | variables | {"PATH": path}
        )


def follow_recipe(heading, change=("", "")):
    (commands,) = blocks("recipes", heading=heading)
    result = shell(commands.replace(*change))
    assert Path("site/index.html").exists()
    return result
