/* Lines on the UART: words, hex and checksums. docs/protocol.md describes the format. */
#ifndef WIRE_H
#define WIRE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MAX_LINE_BYTES 10240

/* A run of characters without spaces. It points into its line and is not terminated. */
struct word {
    const char *start;
    size_t length;
};

struct request {
    uint32_t sequence; /* 0 for a line typed by a person */
    uint32_t checksum; /* of a numbered line that is not refused */
    const char *text;  /* without the sequence number and the checksum */
    const char *error; /* why the line is refused, or null */
};

/* CRC-32 as in zlib. Start with crc = 0. */
uint32_t wire_crc32(uint32_t crc, const uint8_t *bytes, size_t length);

/* Waits for a line that is not blank. `text` stays valid until the next call. */
void wire_receive(struct request *request);

/* Takes the next word off the front of *text. Its length is 0 at the end. */
struct word wire_next_word(const char **text);
bool wire_word_is(struct word word, const char *text);
/* The value of a word of up to nine decimal digits; 0 for any other word. */
uint32_t wire_number(struct word word);
/* The number of bytes that a hex word spells, "-" being none; -1 if it is not hex. */
int wire_hex_bytes(struct word word);
/* Byte `index` of a word that wire_hex_bytes accepted. */
uint8_t wire_hex_byte(struct word word, size_t index);

/* A reply is wire_begin, any number of the others, and wire_end. */
void wire_begin(uint32_t sequence, const char *kind);
void wire_word(const char *text);
void wire_text(const char *key, const char *text);
void wire_decimal(const char *key, uint32_t value);
void wire_hex32(const char *key, uint32_t value);
void wire_bytes(const char *key, const uint8_t *bytes, size_t length);
void wire_end(void);

#endif
