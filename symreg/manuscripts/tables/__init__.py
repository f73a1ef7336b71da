"""Find the tables of a document, and compare their numbers within the rounding of each."""
