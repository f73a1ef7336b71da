"""Print drawn.json. Run it with release 0.1.0 (commit bcefc7e) on PYTHONPATH, and never with a later one."""

import json
from pathlib import Path

SEEDS, VARIANTS = (1, 7, -3, 2024), 4


def drawn(exercise, seed):
    """What each variant gives its student, its right answers, and where they stand among the choices."""
    return [
        {
            "model": str(variant.model),
            "data": {name: list(map(str, column)) for name, column in (variant.data or {}).items()},
            "questions": [[repr(own), own.right.text, own.letter, len(own.choices)] for own in variant.problems],
        }
        for variant in exercise.variants(VARIANTS, seed=seed)
    ]


if __name__ == "__main__":
    from symreg import Exercise

    paths = sorted(Path(__file__).parent.glob("*.toml"))
    found = {f"{path.stem} {seed}": drawn(Exercise.read(path), seed) for path in paths for seed in SEEDS}
    lines = (f"{json.dumps(name)}: {json.dumps(each, ensure_ascii=False)}" for name, each in found.items())
    print("{\n" + ",\n".join(lines) + "\n}")
