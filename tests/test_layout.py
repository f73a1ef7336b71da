"""The shape of the package: its layers, what it loads, and what it leaves alone."""

import ast
import graphlib
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import symreg

PACKAGE = Path(symreg.__file__).parent
LAYERS = [
    {"cli", "pytest_plugin", "plots", "__main__", "__init__"},
    {"manuscripts", "teaching"},
    {"checking"},
    {"fronts"},
    {"fitting", "theory"},
    {"inference"},
    {"derive"},
    {"catalogue", "model"},
    {"working"},
    {"algebra", "data"},
    {"notation", "units"},
    {"errors", "files"},
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}
EVALUATORS = {"eval", "exec", "sympify", "parse_expr", "parse_latex", "parse_expression", "parse_units", "lambdify"}


@pytest.fixture(scope="module")
def nodes():
    """Every node of the source, with its file's path inside the package."""
    return [
        (path.relative_to(PACKAGE), node)
        for path in sorted(PACKAGE.rglob("*.py"))
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    ]


def part_of(path):
    return path.parts[0].removesuffix(".py")


def module_of(path):
    return ".".join(("symreg", *path.with_suffix("").parts)).removesuffix(".__init__")


def imported(path, node):
    """The dotted names that a node imports, with relative ones made absolute."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        base = ("symreg", *path.parts)[: -node.level] if node.level else ()
        return [".".join(filter(None, (*base, node.module, alias.name))) for alias in node.names]
    return []


def output_of(program):
    """What a program prints in a new interpreter."""
    finished = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout.strip()


def test_every_module_belongs_to_a_layer(nodes):
    assert {part_of(path) for path, _ in nodes} <= DEPTH.keys()


def test_imports_point_down_the_layers(nodes):
    upward = [
        f"{path}:{node.lineno} imports {name}"
        for path, node in nodes
        for name in imported(path, node)
        if name.startswith("symreg.")
        and name != "symreg.__version__"
        and DEPTH.get(name.split(".")[1], 0) < DEPTH.get(part_of(path), 0)
    ]
    assert upward == []


def test_no_modules_import_each_other_in_a_loop(nodes):
    """Imports inside functions and under TYPE_CHECKING count too."""
    needs = {module_of(path): set() for path, _ in nodes}
    for path, node in nodes:
        for name in imported(path, node):
            home = name if name in needs else name.rpartition(".")[0]
            if home in needs and name != "symreg.__version__":
                needs[module_of(path)].add(home)
    assert needs["symreg.fronts.fit"] >= {"symreg.fronts.model", "symreg.derive.groups"}
    graphlib.TopologicalSorter(needs).prepare()  # raises CycleError, which names the loop


def test_no_folder_is_crowded():
    counts = Counter(path.parent for path in PACKAGE.rglob("*.py") if path.name != "__init__.py")
    assert {folder: count for folder, count in counts.items() if count > 15} == {}


def test_tests_mirror_the_package():
    tests = Path(__file__).parent
    folders = {path.parent.relative_to(tests) for path in tests.rglob("test_*.py")}
    assert [folder for folder in folders if not (PACKAGE / folder).is_dir()] == []


def test_nothing_evaluates_text(nodes):
    def names(node):
        return {getattr(node, field, None) for field in ("id", "attr")} | (
            {node.name} if isinstance(node, ast.alias) else set()
        )

    assert [f"{path}:{node.lineno}" for path, node in nodes if names(node) & EVALUATORS] == []


def test_only_adapters_print(nodes):
    printing = {
        part_of(path) for path, node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print"
    }
    assert printing <= LAYERS[0]


def test_importing_the_package_loads_neither_sympy_nor_pint():
    assert output_of("import sys, symreg; print(sorted({'sympy', 'pint'} & sys.modules.keys()))") == "[]"


def test_every_public_name_loads():
    assert [name for name in symreg.__all__ if not hasattr(symreg, name) or name not in dir(symreg)] == []
    assert not hasattr(symreg, "no_such_name")


def test_global_state_is_left_alone():
    program = """
import decimal, random, sys
import mpmath, pint, sympy
from sympy.core.parameters import global_parameters as flags

def state():
    return {
        "mpmath": (mpmath.mp.prec, mpmath.iv.prec, mpmath.mp.pretty),
        "sympy": (flags.evaluate, flags.distribute, flags.exp_is_pow),
        "printing": (dict(sympy.printing.printer.Printer._global_settings), sys.displayhook),
        "pint": (id(pint.get_application_registry().get()), "customer" in pint.get_application_registry()),
        "python": (decimal.getcontext().prec, random.getstate(), sys.getrecursionlimit(), sys.get_int_max_str_digits()),
    }

before = state()
from symreg import Model, check
model = Model("y = 2 + 3 log(x) + 0.5 T", units={"y": "minutes", "x": "tens of customers", "T": "degrees Celsius"})
answer = model.predict(x="30 customers", T="64.4 degrees Fahrenheit").to("hours")
answer.quantity, answer.latex(), float(answer), model.derivative("x").at(x=2)
check("exp(2) = 7.389"), check("(x + 1)^2 = x^2 + 1")
print([name for name, value in state().items() if value != before[name]])
"""
    assert output_of(program) == "[]"


def test_the_architecture_page_names_only_files_that_exist():
    page = (PACKAGE.parent / "docs" / "architecture.md").read_text(encoding="utf-8")
    named = set(re.findall(r"`((?!tests|symreg)\w+/[\w/]*(?:\.py)?)`", page))
    assert len(named) > 30
    assert [name for name in named if not any(PACKAGE.rglob(name.rstrip("/")))] == []


def test_a_model_loads_no_estimators_until_they_are_asked_for():
    assert output_of("import sys; from symreg import Model; print('symreg.theory' in sys.modules)") == "False"
