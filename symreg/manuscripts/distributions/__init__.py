"""Values of z, t, F and χ² in a document: those that a formula looks up, and those of reported tests."""
