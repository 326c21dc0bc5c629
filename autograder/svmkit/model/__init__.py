"""The data that every other part shares: the spec, plain values, results and errors."""
