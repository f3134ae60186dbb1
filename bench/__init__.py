"""Benchmarks of ciphermark itself, against its peers. docs/benchmarks.md gives the method and the figures."""
