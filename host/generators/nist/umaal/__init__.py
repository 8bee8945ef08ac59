"""The `umaal` back end of the NIST curves."""
