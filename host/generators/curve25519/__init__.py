"""Curve25519: the `umaal` and `neon` back ends, and the tables of base point multiples."""
