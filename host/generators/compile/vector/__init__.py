"""The compiler for NEON, on ARMv7 and AArch64: lower, schedule, allocate."""
