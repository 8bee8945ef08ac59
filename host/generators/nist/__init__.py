"""P-256, P-384 and P-521: the `umaal` and `neon-dual` back ends, constants and tables."""
