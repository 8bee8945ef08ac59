"""From terms to bounds, and to polynomials mod p. Nothing here knows an instruction."""
