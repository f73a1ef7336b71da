"""The comments with which an author speaks to symreg."""
