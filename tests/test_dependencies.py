"""pyproject.toml lists the libraries that the source imports, and no others."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
PACKAGES = SETTINGS["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
REQUIRED = [Requirement(line) for line in SETTINGS["project"]["dependencies"]]
OF_THE_CLUSTER_EXTRA = {"dask", "distributed"}


def imported_modules():
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module


def test_the_dependencies_are_the_imported_libraries():
    modules = {module.partition(".")[0] for module in imported_modules()}
    libraries = modules - sys.stdlib_module_names - set(PACKAGES) - OF_THE_CLUSTER_EXTRA
    installed = packages_distributions()
    imported = {canonicalize_name(installed.get(module, [module])[0]) for module in libraries}
    assert {canonicalize_name(requirement.name) for requirement in REQUIRED} == imported


def test_every_dependency_has_a_lower_bound():
    assert [str(one) for one in REQUIRED if ">=" not in str(one.specifier)] == []
