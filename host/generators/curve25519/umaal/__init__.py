"""The `umaal` back end of Curve25519."""
