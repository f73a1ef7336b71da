"""Run the command line with ``python -m symreg``."""

from symreg.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
