"""The rules of the source tree that the import contracts cannot hold, checked without importing it."""

import ast
import re
import tomllib
from collections import Counter, defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MOST_FILES = 16
PYTHON_SCALAR = re.compile(r"-?([\d.]+|True|False|MISSING|np\.nan|np\.inf|(len|int|float)\(.*)")


def module_name(path):
    return ".".join(path.relative_to(ROOT / "src").with_suffix("").parts).removesuffix(".__init__")


@pytest.fixture(scope="module")
def files():
    found = sorted((ROOT / "src/rightwrong").rglob("*.py"))
    assert found
    return found


@pytest.fixture(scope="module")
def modules(files):
    return {module_name(path): ast.parse(path.read_bytes()) for path in files}


def imported(tree, modules):
    """Yield the modules that a module imports anywhere: at the top, in a function or for typing alone."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "A relative import would escape the search for circles."
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if submodule in modules else node.module


def find_circle(modules):
    imports = {name: set(imported(tree, modules)) for name, tree in modules.items()}
    # The package's own module holds the version, which lower layers read, and offers the API late.
    imports.get("rightwrong", set()).discard("rightwrong.api")
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return []


def public_classes(tree):
    return [node for node in ast.walk(tree) if isinstance(node, ast.ClassDef) and node.name[0] != "_"]


def opens_with_a_sentence(node):
    line = (ast.get_docstring(node) or "").partition("\n")[0]
    return len(line.split()) > 1 and not line[0].islower() and line.endswith(".")


def appended_scalars(tree):
    """Yield each argument of np.append that is plainly a Python scalar."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "np.append":
            yield from filter(PYTHON_SCALAR.fullmatch, map(ast.unparse, node.args))


def test_no_module_imports_another_in_a_circle(modules):
    assert find_circle(modules) == []


@pytest.mark.parametrize(
    "back", ["import p.a", "from p import a", "if TYPE_CHECKING: from p.a import A", "def late(): import p.a"]
)
def test_a_circle_is_found_however_it_is_written(back):
    sources = {"p.a": "from p.b import B", "p.b": back}
    assert set(find_circle({name: ast.parse(text) for name, text in sources.items()})) == {"p.a", "p.b"}


def test_no_folder_has_too_many_files(files):
    sizes = Counter(path.parent for path in files)
    assert {folder: size for folder, size in sizes.items() if size > MOST_FILES} == {}


def test_no_two_public_classes_share_a_name(modules):
    homes = defaultdict(list)
    for name, tree in modules.items():
        if not name.startswith("rightwrong.api"):
            for node in public_classes(tree):
                homes[node.name].append(name)
    assert {name: places for name, places in homes.items() if len(places) > 1} == {}


def test_every_module_and_public_class_opens_with_a_sentence(modules):
    nodes = modules | {
        f"{name}.{node.name}": node for name, tree in modules.items() for node in public_classes(tree)
    }
    assert [name for name, node in nodes.items() if not opens_with_a_sentence(node)] == []


def test_np_append_is_given_no_python_scalar(modules):
    """NumPy 2.6 warns that one will take the array's dtype, and may then overflow. A list of one does not."""
    assert list(appended_scalars(ast.parse("np.append(a, -1), np.append([0], a)"))) == ["-1"]
    assert [(name, scalar) for name, tree in modules.items() for scalar in appended_scalars(tree)] == []


def test_the_build_lists_every_package(files):
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    packages = {module_name(path.with_name("__init__.py")) for path in files} | {"rightwrong.resources"}
    assert set(settings["tool"]["setuptools"]["packages"]) == packages
