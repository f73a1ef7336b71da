"""Find the maths in a document, and check it."""
