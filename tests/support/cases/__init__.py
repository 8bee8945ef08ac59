"""Inputs at the edges of each family's operations, beyond the samples that an operation makes.

A family's module may have these, each of which yields an operation's name and then its inputs:
    edges       for every build
    slow_edges  only for builds with the documented compiler and flags, and under sanitizers
It may also have UNLISTED: the public functions that are no operation, declared as if they were.
"""
