"""Rules that hold a formula to the catalogue, or to another formula of the text."""
