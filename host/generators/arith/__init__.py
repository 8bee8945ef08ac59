"""Arithmetic that several curves share, as steps of programs."""
