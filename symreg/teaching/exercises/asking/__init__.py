"""The kinds of question: how each is worked, and how it is put into words."""
