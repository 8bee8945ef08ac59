"""Proves claims about machine code, for every input. docs/proofs.md explains the method.

`execution` runs a routine once on symbols, which gives each result as a term. `algebra` works out
what those terms come to. `claims` reads what they should come to, and compares.
"""
