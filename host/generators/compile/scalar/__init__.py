"""The compiler for the integer unit, in Thumb-2: spill, schedule, assign."""
