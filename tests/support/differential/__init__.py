"""Hold the checker's verdicts on generated claims to an evaluator that shares no code with it, not even the parser."""
