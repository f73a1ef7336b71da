"""Rules for a step: whether one side follows from the other."""
