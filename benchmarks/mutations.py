"""Change one number at a time in the confirmed steps of some manuscripts, and count the changes that are caught.

Usage: python benchmarks/mutations.py [--list] PATH...

Each number's first significant digit moves by 4 or 5. Subscripts and labels such as x^{(1)} are left alone. A change
is caught if the formula gains a wrong step. Where it gains only a loose one, rounding explains it; where every step
stays confirmed, as when the number is multiplied by zero, the step is still true. Neither counts against the rate.
"""

import copy
import re
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from symreg.manuscripts import merging
from symreg.manuscripts.formats import documents
from symreg.manuscripts.formats.preambles import Preambles
from symreg.manuscripts.manuscript import Reader
from symreg.manuscripts.places import Places, Source
from symreg.manuscripts.results import Result
from symreg.manuscripts.settings import Settings

PREAMBLES = Preambles()
SKIPPED = (
    r"_\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\?\w)|\^\{\(\d\)\}"
    r"|\\(?:label|tag|hspace|underset|eqref)\{[^{}]*\}|\\\\\[.*?\]|\(\\#.*?\)"
)
NUMBER = re.compile(rf"{SKIPPED}|\\?[A-Za-z]+\d*|(?P<number>(?:\d+(?:,\d{{3}})*)?\.?\d+)")


def confirmed_numbers(region, passage, steps):
    """The position of the first significant digit of each number in a side of a confirmed step."""
    text, found = passage.scan.visible, set()
    for placed in (each for each in steps if each.step.verdict.passes):
        sign = placed.place.excerpt
        for side, start, end in (
            (placed.step.left, region.start, sign.start),
            (placed.step.right, sign.end, region.end),
        ):
            places = list(re.compile(r"\s+".join(map(re.escape, side.split()))).finditer(text, start, end))
            for place in places[-1:] if end == sign.start else places[:1]:
                for number in (each for each in NUMBER.finditer(text, *place.span()) if each["number"]):
                    found.add(
                        number.start() + re.search(r"[1-9]" if number[0].strip("0.,") else "0$", number[0]).start()
                    )
    return sorted(found)


class Mutator(Reader):
    """Reads each formula once for every change, each time from the same context, and then as it stands."""

    def __init__(self, path):
        macros = PREAMBLES.macros_for(path)
        super().__init__(Result(path), documents.passages(path, macros), Settings(), macros)
        self.outcomes = []

    def trial(self, region, passage, text):
        reader = copy.copy(self)
        reader.result, reader.marks, reader.store = Result(self.result.path), list(self.marks), copy.copy(self.store)
        reader.store.facts, reader.comments = list(self.store.facts), merging.Comments()
        reader.document = replace(self.document, formulas=[], places=Places(self.document.places.sources.values()))
        reader.document.places.add(Source(text, passage))
        Reader.formula(reader, region, replace(passage, scan=replace(passage.scan, visible=text)))
        merging.enter(reader.result, reader.document, (), reader.comments)
        return reader.result.steps

    def formula(self, region, passage):
        text = passage.scan.visible
        before = self.trial(region, passage, text)
        for at in confirmed_numbers(region, passage, before):
            changed = text[:at] + str((int(text[at]) + 3) % 9 + 1) + text[at + 1 :]
            near = " ".join(changed[max(region.start, at - 70) : min(region.end, at + 70)].split())
            place = f"{self.result.path}:{passage.line_of(at)}: {changed[at]} for {text[at]} in {near}"
            self.outcomes.append((outcome(before, self.trial(region, passage, changed)), place))
        super().formula(region, passage)


def outcome(before, after):
    old, new = (Counter(each.step.verdict for each in steps) for steps in (before, after))
    is_confirmed = new["exact"] + new["rounded"] >= old["exact"] + old["rounded"]
    gained = [name for name in ("wrong", "loose") if new[name] > old[name]]
    return gained[0] if gained else "still true" if is_confirmed else "missed"


def outcomes(path):
    reader = Mutator(path)
    reader.read_all()
    return reader.outcomes


def main(arguments):
    total = Counter()
    for name in (argument for argument in arguments if argument != "--list"):
        with ProcessPoolExecutor() as pool:
            paths = documents.walk(Path(name)) if Path(name).is_dir() else [Path(name)]
            found = [each for own in pool.map(outcomes, paths) for each in own]
        for kind, place in found if "--list" in arguments else ():
            if kind in ("missed", "still true"):
                print(kind, place)
        print(name, dict(counts := Counter(kind for kind, _ in found)))
        total += counts
    rate = total["wrong"] / (total["wrong"] + total["missed"])
    print(f"in all {dict(total)}: {rate:.1%} caught (target: at least 90%)")
    return int(rate < 0.9)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
