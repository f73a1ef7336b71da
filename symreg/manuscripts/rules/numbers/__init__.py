"""Rules for numbers that must agree: in a table, with a distribution, or with what the text has stated."""
