"""The wrong options of a multiple-choice question."""
