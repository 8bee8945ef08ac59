"""From the bytes of a routine to a term for each word that it leaves."""
