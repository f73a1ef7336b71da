"""The command line. Each command's module is loaded only when it runs."""

from __future__ import annotations

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from symreg import __version__
from symreg.cli.garbage import seldom_collected
from symreg.errors import SymregError
from symreg.working.options import printoptions


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name.strip() and equals and value.strip()):
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, as in x=2, but got {text!r}")
    return name.strip(), value.strip()


def _add_pairs(parser: argparse.ArgumentParser, option: str, metavar: str, help: str) -> None:
    parser.add_argument(option, action="append", default=[], type=_pair, metavar=metavar, help=help)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="symreg", description="Derive regression formulas, and check printed ones.")
    parser.add_argument("--version", action="version", version=f"symreg {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    derive = commands.add_parser("derive", help="print a model's units, differences, derivatives and special cases")
    derive.add_argument("model", help="an equation such as 'y = b0 + b1 x + b2 x^2', or a formula such as 'y ~ x * z'")
    _add_pairs(derive, "--unit", "NAME=UNIT", "a variable's unit, as in x=hours; may be repeated")
    _add_pairs(derive, "--at", "NAME=VALUE", "a predictor's value, as in x=2 or 'x=30 minutes'; may be repeated")
    derive.add_argument("--coefficients", metavar="NAMES", help="the coefficients, if not Greek letters, a, b or c")
    derive.add_argument("--format", choices=("text", "markdown", "latex"), default="text")

    fit = commands.add_parser("fit", help="fit a model to a CSV, workbook or Parquet file")
    fit.add_argument("formula", help="a formula such as 'y ~ x + I(x^2)', or an equation such as 'y = a + bx'")
    fit.add_argument("file", help="a CSV, TSV, Excel, OpenDocument or Parquet file")
    _add_pairs(fit, "--unit", "NAME=UNIT", "a variable's unit, as in x=hours; may be repeated")
    _add_pairs(fit, "--reference", "NAME=LEVEL", "a categorical predictor's reference level; may be repeated")
    fit.add_argument("--missing", choices=("error", "drop"), default="error", help="what to do with incomplete rows")
    fit.add_argument("--decimal", choices=("point", "comma"), help="the decimal mark, where the file leaves it unclear")
    fit.add_argument("--weights", metavar="COLUMN", help="the column of weights, or a formula such as 1/x")
    fit.add_argument("--covariance", type=str.upper, choices=("HC0", "HC1", "HC2", "HC3"), help="a robust covariance")
    fit.add_argument("--family", help="binomial, poisson or gaussian, to fit by likelihood; it needs statsmodels")
    fit.add_argument("--link", help="logit, probit, log or identity, if not the family's usual one")
    fit.add_argument("--steps", action="store_true", help="show the working")
    fit.add_argument("--format", choices=("text", "json", "markdown", "latex"), default="text")

    worked = commands.add_parser("work-out", help="work a quantity out from others, with the steps")
    worked.add_argument("wanted", help="a quantity such as r_squared, or confidence_limits or prediction_limits")
    summary = commands.add_parser("from-summary", help="fit a straight line from summary statistics")
    for own in (worked, summary):
        own.add_argument("givens", nargs="*", type=_pair, metavar="NAME=VALUE", help="as in n=25 or 's_x=2 hours'")
        _add_pairs(own, "--unit", "NAME=UNIT", "the unit of x or of y; may be repeated")
        own.add_argument("--format", choices=("text", "json", "markdown", "latex"), default="text")
    worked.add_argument("--of", metavar="WHAT", help="what a standard error, test or limit is of, such as intercept")
    worked.add_argument("--alternative", choices=("two-sided", "greater", "less"))
    worked.add_argument("--pooled", action="store_const", const=True, help="two samples share one variance")
    summary.add_argument("--steps", action="store_true", help="show the working")

    formulas = commands.add_parser("formulas", help="print the formula sheet")
    formulas.add_argument("quantities", nargs="*", metavar="QUANTITY", help="only the formulas that hold these")
    formulas.add_argument("--format", choices=("text", "markdown", "latex"), default="text")

    for own in (derive, fit, worked, summary):
        own.add_argument("--digits", type=int, metavar="N", help="the significant digits to show")

    check = commands.add_parser("check", help="check the maths in manuscripts")
    check.add_argument("paths", nargs="+", metavar="PATH", help="a file, or a folder to walk")
    check.add_argument(
        "--strict", action="store_true", help="also fail on warnings or unchecked steps, or if nothing is checked"
    )
    check.add_argument("--format", choices=("text", "json", "github"), default="text")
    check.add_argument(
        "--force-exclude", action="store_true", help="pass over named files that a walk of this folder would leave out"
    )
    shown = ("unchecked", "rounded", "exact", "all")
    check.add_argument("--show", action="append", default=[], choices=shown, help="list these steps too, with reasons")
    check.add_argument("--select", action="append", default=[], metavar="RULES", help="report only these rules")
    check.add_argument("--ignore", action="append", default=[], metavar="RULES", help="do not report these rules")
    check.add_argument("--fail-on", choices=("error", "warning"), help="the lowest level that fails; error by default")

    rule = commands.add_parser("rule", help="explain a rule of the checker")
    rule.add_argument("names", nargs="*", metavar="NAME", help="with none, the rules are listed")

    sheet = commands.add_parser("worksheet", help="write variants of an exercise, each with its worked key")
    sheet.add_argument("files", nargs="+", metavar="FILE", help="an exercise in TOML; several make one exam")
    sheet.add_argument("--seed", type=int, default=1, metavar="N", help="the same seed gives the same variants")
    sheet.add_argument("--variants", type=int, default=1, metavar="K", help="how many different worksheets to write")
    sheet.add_argument("--format", choices=("markdown", "latex", "json", "moodle", "canvas"), default="markdown")
    sheet.add_argument("--title", help="the heading of an exam, which also names its files")
    sheet.add_argument("--together", action="store_true", help="on a platform, a paper for each variant, and no pools")
    sheet.add_argument("--output", default=".", metavar="DIR", help="the folder to write in; by default, this one")
    sheet.add_argument("--overwrite", "--force", action="store_true", help="replace the variants that exist")

    grade = commands.add_parser("grade", help="mark a file of responses against the JSON keys that were handed out")
    grade.add_argument("keys", help="the folder of JSON keys, or one key")
    grade.add_argument("responses", help="a CSV file or workbook, with a row for each student or for each answer")
    for own in (fit, grade):
        own.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook, where several could be meant")
        own.add_argument("--encoding", metavar="NAME", help="a text file's encoding, such as shift_jis")
    grade.add_argument("--digits", type=int, dest="needed", metavar="N", help="for keys that state none; 3 by default")
    grade.add_argument("--output", default=".", metavar="DIR", help="the folder to write in; by default, this one")
    grade.add_argument("--overwrite", "--force", action="store_true", help="replace the results that exist")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    atexit.register(gc.freeze)  # a process that ends need not look for cycles among SymPy's classes
    options = _parser().parse_args(arguments)
    try:
        with seldom_collected(), printoptions(digits=getattr(options, "digits", None)):
            return int(import_module(f"symreg.cli.{options.command.replace('-', '_')}").run(options))
    except SymregError as error:
        print(f"symreg: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    except KeyboardInterrupt:
        return 130
