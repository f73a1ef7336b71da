"""Rules for slips of notation, which show in the shape of a formula."""
