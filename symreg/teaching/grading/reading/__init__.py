"""From what a student typed to statements: words, and amounts with their units."""
