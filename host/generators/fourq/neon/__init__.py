"""The `neon` back end of FourQ."""
