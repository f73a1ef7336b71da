"""The shape of a formula, read from its tokens alone, for the rules that find slips of notation."""
