"""What a text says twice, and the small ways in which a copy can differ from its original."""
