"""What the sentences of an answer say: which value is meant, and whether all the rest agrees with it."""
