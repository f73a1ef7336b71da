"""Change one number at a time in the confirmed steps of some manuscripts, and count the changes that are caught.

Usage: python benchmarks/mutations.py [--list] PATH...

Each number's first significant digit moves by 4 or 5. Subscripts, superscripts and limits are left alone. A change is
caught if the formula gains a wrong step. Where it gains only a loose one, rounding explains it; where every step
stays confirmed, as when the number is multiplied by zero, the step is still true. Neither counts against the rate.
"""

import re
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from symreg.manuscripts import documents
from symreg.manuscripts.manuscript import check_passages
from symreg.manuscripts.preambles import Preambles
from symreg.manuscripts.regions import Part
from symreg.manuscripts.settings import Settings

CONTEXT = 6000  # characters before a formula that are checked again with it
SKIPPED = (
    r"[_^]\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\?\w)|\\(?:label|tag|hspace|underset|eqref)\{[^{}]*\}|\\\\\[.*?\]|\(\\#.*?\)"
)
NUMBER = re.compile(rf"{SKIPPED}|\\?[A-Za-z]+\d*|(?P<number>(?:\d+(?:,\d{{3}})*)?\.?\d+)")


def steps_of(region, passage, path, macros):
    near = [each for each in passage.scan.regions if region.start - CONTEXT <= each.start <= region.start]
    window = replace(passage, scan=replace(passage.scan, regions=near))
    steps = check_passages(path, [window], Settings(), macros).steps
    return [each for each in steps if region.start <= each.place.excerpt.start < region.end]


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


def outcomes(path, preambles):
    macros = preambles.macros_for(path)
    for passage in documents.passages(path, macros):
        steps = check_passages(path, [passage], Settings(), macros).steps
        starts = [each.place.excerpt.start for each in steps if each.step.verdict.passes]
        for region in (each for each in passage.scan.regions if each.part in (Part.INLINE, Part.DISPLAY)):
            if not any(region.start <= start < region.end for start in starts):
                continue
            before = steps_of(region, passage, path, macros)
            counts, text = Counter(each.step.verdict for each in before), passage.scan.visible
            for at in confirmed_numbers(region, passage, before):
                changed = text[:at] + str((int(text[at]) + 3) % 9 + 1) + text[at + 1 :]
                mutant = replace(passage, scan=replace(passage.scan, visible=changed))
                after = Counter(each.step.verdict for each in steps_of(region, mutant, path, macros))
                is_confirmed = after["exact"] + after["rounded"] >= counts["exact"] + counts["rounded"]
                gained = [name for name in ("wrong", "loose") if after[name] > counts[name]]
                outcome = gained[0] if gained else "still true" if is_confirmed else "missed"
                near = " ".join(changed[max(region.start, at - 70) : min(region.end, at + 70)].split())
                yield outcome, f"{path}:{passage.line_of(at)}: {changed[at]} for {text[at]} in {near}"


def main(arguments):
    preambles, total = Preambles(), Counter()
    for name in (argument for argument in arguments if argument != "--list"):
        counts = Counter()
        for path in documents.walk(Path(name)) if Path(name).is_dir() else [Path(name)]:
            for outcome, place in outcomes(path, preambles):
                counts[outcome] += 1
                if "--list" in arguments and outcome in ("missed", "still true"):
                    print(outcome, place)
        print(name, dict(counts))
        total += counts
    rate = total["wrong"] / (total["wrong"] + total["missed"])
    print(f"in all {dict(total)}: {rate:.1%} caught (target: at least 95%)")
    return int(rate < 0.95)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
