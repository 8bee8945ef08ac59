"""The `neon` back end of Curve25519, which keeps NEON and the integer unit busy at once."""
