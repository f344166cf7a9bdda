/* Runs of bytes, and a growing array of them. */
#ifndef UTTT_BUFFER_H
#define UTTT_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "c_library.h"
#include "c_library.h"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

/* Once memory runs out it sets `failed` and takes no more. */
typedef struct {
    uint8_t *data;
    size_t size, room;
    bool failed;
} Buffer;

bool grow(Buffer *buffer, size_t more);

/* Where `more` bytes can be written, or NULL. The caller then adds to `size`. */
static inline void *reserve(Buffer *buffer, size_t more) {
    if (more >= buffer->room - buffer->size && !grow(buffer, more)) return NULL;
    return buffer->data + buffer->size;
}

static inline void put(Buffer *buffer, const void *data, size_t size) {
    void *to = reserve(buffer, size);
    if (!to || !size) return;
    memcpy(to, data, size);
    buffer->size += size;
}

static inline void put_byte(Buffer *buffer, int byte) { put(buffer, &(uint8_t){(uint8_t)byte}, 1); }
static inline void put_int(Buffer *buffer, size_t value) { put(buffer, &(int32_t){(int32_t)value}, 4); }
static inline void put_text(Buffer *buffer, const char *text) { put(buffer, text, strlen(text)); }

static inline Bytes between(const uint8_t *start, const uint8_t *end) { return (Bytes){start, (size_t)(end - start)}; }
static inline bool is_space(int c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }
static inline bool is_digit(int c) { return (unsigned)(c - '0') < 10; }
static inline bool is_letter(int c) { return (unsigned)((c | 32) - 'a') < 26; }

static inline Bytes trimmed(Bytes text) {
    while (text.size && is_space(text.data[text.size - 1])) text.size--;
    for (; text.size && is_space(*text.data); text.size--) text.data++;
    return text;
}

/* The first `byte` from `at` on, or `end`. */
static inline const uint8_t *find_byte(const uint8_t *at, const uint8_t *end, int byte) {
    const uint8_t *found = at < end ? memchr(at, byte, (size_t)(end - at)) : NULL;
    return found ? found : end;
}

#endif
