"""Print what tellapart needs with the extras named, except llama-cpp-python, which `make` compiles meanwhile."""

import sys
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = project["optional-dependencies"]
requirements = list(project["dependencies"])
for extra in filter(None, ",".join(sys.argv[1:]).split(",")):
    if extra not in extras:
        sys.exit(f"There is no extra named {extra!r}. Choose among: {', '.join(extras)}.")
    requirements += extras[extra]
for requirement in requirements:
    if not requirement.startswith("llama-cpp-python"):
        print(requirement)
