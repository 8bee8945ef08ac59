"""The instruction sets: their registers, what an instruction does, its text, and stack frames."""
