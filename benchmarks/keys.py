"""Whether the keys of 200 seeded variants of each example exercise hold up.

`symreg check --strict` must confirm every step of every key. Each answer must be accepted as the key prints it, and
each distractor rejected, under the name of its mistake if it has one. No rule that picks a choice by its form may beat
chance by more than 10 points in any question.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

from symreg import Exercise

EXAMPLES = sorted((Path(__file__).parents[1] / "examples").glob("*.toml"))
SUFFIXES = {"markdown": "md", "latex": "tex"}
PARTS, MOST_POINTS = (*SUFFIXES, "grade", "form"), 10


def checked(variants, format):
    """Whether the command passes the keys, and its count of each verdict."""
    with tempfile.TemporaryDirectory() as folder:
        for variant in variants:
            Path(folder, f"{variant.number}.{SUFFIXES[format]}").write_text(variant.key(format), encoding="utf-8")
        command = [sys.executable, "-m", "symreg", "check", "--strict", "."]
        finished = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    *findings, summary = finished.stdout.splitlines() or [finished.stderr]
    if finished.returncode:
        print(*findings[:12], sep="\n")
    return finished.returncode == 0 and bool(re.match(rf"{len(variants)} files?:", summary)), summary


def graded(variants):
    """How many answers of each name there are, None being the right one, and how many are graded as such."""
    total, agreed = Counter(), Counter()
    for variant in variants:
        for number, problem in enumerate(variant.problems, 1):
            for choice in [problem.right, *problem.choices]:
                found = problem.grade(choice.text)
                total[choice.mistake] += 1
                is_named = found.mistake == choice.mistake or choice.mistake == "other_value"
                if found.correct == (choice.mistake is None) and is_named:
                    agreed[choice.mistake] += 1
                elif (total - agreed).total() <= 3:
                    print(f"  variant {variant.number}, question {number}: {choice!r} gets {found!r}")
    return total, agreed


def numerals(text):
    return re.findall(r"-?\d+(?:\.\d+)?(?:e-?\d+)?", text.replace("- ", "-")) or ["0"]


def first(text):
    return float(numerals(text)[0])


def sizes(text):
    return {abs(float(each)) for each in numerals(text)}


# Each measures one option among the others. A rule picks the option of some rank by one measure.
MEASURES = {
    "value": lambda own, _: first(own),
    "size": lambda own, _: abs(first(own)),
    "last number": lambda own, _: float(numerals(own)[-1]),
    "length": lambda own, _: len(own),
    "words": lambda own, _: len(own.split()),
    "digits": lambda own, _: sum(map(str.isdigit, own)),
    "significant digits": lambda own, _: len(re.sub(r"\D", "", numerals(own)[0]).lstrip("0")),
    "decimal places": lambda own, _: len(numerals(own)[0].partition(".")[2]),
    "roundness": lambda own, _: numerals(own)[0][-1] in "05",
    "repeated number": lambda own, others: sum(len(sizes(own) & sizes(each)) for each in others),
    "repeated words": lambda own, others: sum(len(set(own.split()) & set(each.split())) for each in others),
    "common sign": lambda own, others: sum((first(own) < 0) == (first(each) < 0) for each in others),
    "nearest neighbour": lambda own, others: round(min(abs(first(own) - first(each)) for each in others), 12),
    "distance from the mean": lambda own, others: round(abs(sum(first(own) - first(each) for each in others)), 12),
    "likeness": lambda own, others: round(sum(SequenceMatcher(None, own, each).ratio() for each in others), 9),
    "letter": lambda own, others: None,
}


def best_rule(problems):
    """The most points by which a rule beats chance in one question, and that rule. A tie is broken at random."""
    ahead = Counter()
    for problem in problems:
        texts = [choice.text for choice in problem.choices]
        right = "abcd".index(problem.letter)
        for name, measure in MEASURES.items():
            found = [measure(own, texts[:at] + texts[at + 1 :]) for at, own in enumerate(texts)]
            found = list(range(len(texts))) if name == "letter" else found
            for rank, value in enumerate(sorted(found)):
                gain = (value == found[right]) / found.count(value) - 1 / len(texts)
                ahead[f"{name}, rank {rank + 1}"] += gain
                ahead[f"{name}, rank {len(texts) - rank} from the top"] += gain
    rule, gain = ahead.most_common(1)[0]
    return 100 * gain / len(problems), rule


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=EXAMPLES)
    parser.add_argument("--variants", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to run")
    options, met = parser.parse_args(), []
    for path in options.files:
        variants = Exercise.read(path).variants(options.variants, seed=options.seed)
        print(f"{path.name}: {len(variants)} variants", flush=True)
        for format in (format for format in SUFFIXES if format in options.only):
            passes, summary = checked(variants, format)
            print(f"  check {format:9}{summary}{'' if passes else '  FAILED'}")
            met.append(passes)
        if "grade" in options.only:
            total, agreed = graded(variants)
            met.append(total == agreed)
            answers = f"{agreed.pop(None, 0)} of {total.pop(None)} answers accepted"
            print(f"  grade          {answers}, {agreed.total()} of {total.total()} distractors rejected by name")
        for number, problems in enumerate(zip(*(variant.problems for variant in variants), strict=True), 1):
            if "form" in options.only and problems[0].choices:
                points, rule = best_rule(problems)
                wrong = [choice.mistake for problem in problems for choice in problem.choices if choice.mistake]
                named = 1 - wrong.count("other_value") / len(wrong)
                print(f"  question {number}     {points:+.1f} points by {rule}; {named:.0%} of distractors are named")
                met.append(points <= MOST_POINTS)
    return int(not (met and all(met)))


if __name__ == "__main__":
    sys.exit(main())
