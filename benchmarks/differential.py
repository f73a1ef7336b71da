"""Hold the checker's verdicts on generated claims to an evaluator that shares no code with it.

Usage: python benchmarks/differential.py [COUNT [FIRST_SEED]]

The claims and the evaluator are in tests/support/differential/. Exits with 1 if there is a disagreement.
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path


def main(count=100_000, first=0):
    sys.path[0] = str(Path(__file__).parents[1] / "tests" / "support")
    from differential.judging import tried

    counts, faults = Counter(), 0
    with ProcessPoolExecutor() as pool:
        for family, verdict, fault in pool.map(tried, range(first, first + count), chunksize=50):
            counts[family, verdict] += 1
            if fault:
                faults += 1
                print(fault, flush=True)
    for (family, verdict), number in sorted(counts.items()):
        print(f"{family}, {verdict}: {number:,}")
    print(f"{faults:,} disagreements in {count:,} claims")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
