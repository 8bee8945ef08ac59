/* Makes an executable of the image's bytes: one segment, entered at its start. */
    .text
    .global _start
_start:
    .incbin "image.bin"
