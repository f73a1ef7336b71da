"""Models whose number of terms is a symbol, and models in matrices."""
