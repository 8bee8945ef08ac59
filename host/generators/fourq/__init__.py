"""FourQ: the `umaal` and `neon` back ends, its constants and its tables."""
