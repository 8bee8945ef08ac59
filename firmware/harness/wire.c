#include "wire.h"

#include "hal.h"

#define CHECKSUM_CHARACTERS 10 /* a space, a star and eight digits */
#define MAX_NUMBER_DIGITS   9u
#define MAX_SEQUENCE_DIGITS 9

static char line[MAX_LINE_BYTES + 1];
static uint32_t reply_crc;
static bool reply_is_numbered;

uint32_t wire_crc32(uint32_t crc, const uint8_t *bytes, size_t length)
{
    crc = ~crc;
    for (size_t i = 0; i < length; i++) {
        crc ^= bytes[i];
#pragma GCC unroll 8
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (0xEDB88320u & (0u - (crc & 1u)));
    }
    return ~crc;
}

static int hex_digit(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    if ((c | 0x20) >= 'a' && (c | 0x20) <= 'f')
        return (c | 0x20) - 'a' + 10;
    return -1;
}

struct word wire_next_word(const char **text)
{
    struct word word = {*text, 0};

    while (*word.start == ' ')
        word.start++;
    while (word.start[word.length] != ' ' && word.start[word.length] != '\0')
        word.length++;
    *text = word.start + word.length;
    return word;
}

bool wire_word_is(struct word word, const char *text)
{
    for (size_t i = 0; i < word.length; i++)
        if (word.start[i] != text[i])
            return false;
    return text[word.length] == '\0';
}

uint32_t wire_number(struct word word)
{
    uint32_t value = 0;

    for (size_t i = 0; i < word.length; i++) {
        if (i == MAX_NUMBER_DIGITS || word.start[i] < '0' || word.start[i] > '9')
            return 0;
        value = 10u * value + (uint32_t)(word.start[i] - '0');
    }
    return value;
}

int wire_hex_bytes(struct word word)
{
    if (word.length == 1 && word.start[0] == '-')
        return 0;
    for (size_t i = 0; i < word.length; i++)
        if (hex_digit(word.start[i]) < 0)
            return -1;
    return word.length == 0 || word.length % 2 ? -1 : (int)(word.length / 2);
}

uint8_t wire_hex_byte(struct word word, size_t index)
{
    return (uint8_t)(16 * hex_digit(word.start[2 * index]) + hex_digit(word.start[2 * index + 1]));
}

/* Fills `line`, which then holds printable characters only, and returns its length. */
static size_t read_line(const char **error)
{
    size_t length = 0;

    *error = NULL;
    for (;;) {
        const int c = board_receive();

        if (c < 0) {
            board_feed_watchdog();
        } else if (c == '\r' || c == '\n') {
            if (length > 0 || *error)
                break;
        } else if (c == '\b' || c == 0x7F) {
            length -= length > 0;
        } else if (c < ' ' || c > '~') {
            *error = "bad-character";
        } else if (length == MAX_LINE_BYTES) {
            *error = "line-too-long";
        } else {
            line[length++] = (char)c;
        }
    }
    line[length] = '\0';
    return length;
}

/* Checks the checksum at the end of the line, and cuts it off. */
static bool take_checksum(uint32_t *checksum, size_t length)
{
    if (length < CHECKSUM_CHARACTERS)
        return false;

    const size_t body = length - CHECKSUM_CHARACTERS;
    const struct word digits = {line + body + 2, 8};
    uint32_t stated = 0;

    if (line[body] != ' ' || line[body + 1] != '*' || wire_hex_bytes(digits) != 4)
        return false;
    for (size_t i = 0; i < 4; i++)
        stated = stated << 8 | wire_hex_byte(digits, i);
    line[body] = '\0';
    *checksum = wire_crc32(0, (const uint8_t *)line, body);
    return stated == *checksum;
}

void wire_receive(struct request *request)
{
    const size_t length = read_line(&request->error);
    size_t digits = 0;

    request->sequence = 0;
    for (; digits < MAX_SEQUENCE_DIGITS && line[digits] >= '0' && line[digits] <= '9'; digits++)
        request->sequence = 10u * request->sequence + (uint32_t)(line[digits] - '0');
    request->text = line + digits;

    if (digits == 0 || request->error)
        return;
    if (request->sequence == 0 || line[digits] != ' ')
        request->error = "bad-sequence-number";
    else if (!take_checksum(&request->checksum, length))
        request->error = "bad-checksum";
}

static void put(char c)
{
    const uint8_t byte = (uint8_t)c;

    reply_crc = wire_crc32(reply_crc, &byte, 1);
    board_feed_watchdog();
    board_send(byte);
}

static void put_text(const char *text)
{
    while (*text)
        put(*text++);
}

static void put_decimal(uint32_t value)
{
    if (value >= 10u)
        put_decimal(value / 10u);
    put((char)('0' + value % 10u));
}

static void put_hex(uint32_t value, int digits)
{
    while (digits-- > 0)
        put("0123456789abcdef"[value >> 4 * digits & 15u]);
}

void wire_begin(uint32_t sequence, const char *kind)
{
    reply_crc = 0;
    reply_is_numbered = sequence != 0;
    if (reply_is_numbered) {
        put_decimal(sequence);
        put(' ');
    }
    put_text(kind);
}

void wire_word(const char *text)
{
    put(' ');
    put_text(text);
}

void wire_text(const char *key, const char *text)
{
    wire_word(key);
    put('=');
    put_text(text);
}

void wire_decimal(const char *key, uint32_t value)
{
    wire_text(key, "");
    put_decimal(value);
}

void wire_hex32(const char *key, uint32_t value)
{
    wire_text(key, "");
    put_hex(value, 8);
}

void wire_bytes(const char *key, const uint8_t *bytes, size_t length)
{
    wire_text(key, "");
    for (size_t i = 0; i < length; i++)
        put_hex(bytes[i], 2);
}

void wire_end(void)
{
    if (reply_is_numbered) {
        const uint32_t crc = reply_crc;

        put_text(" *");
        put_hex(crc, 8);
    }
    put_text("\r\n");
}
