"""What all instruction sets share: instructions, programs, functions and the verifier."""
