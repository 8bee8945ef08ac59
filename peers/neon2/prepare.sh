# ring's own build writes a header that renames each symbol. These keep their names.
set -eu
mkdir ring_core_generated
: >ring_core_generated/prefix_symbols_asm.h
