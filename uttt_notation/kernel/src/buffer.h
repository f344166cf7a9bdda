/* This header defines the kernel's two kinds of byte string: a read-only view, and a growing buffer for output. */
#ifndef UTTT_BUFFER_H
#define UTTT_BUFFER_H

#include "c_library.h"

/* EXPORT marks a function that Python calls through ctypes. Its name starts with `uttt_`. */
#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

/* EXPORT_AS marks a function that both Python and the board page call. The argument is its name in JavaScript. */
#ifdef __wasm__
#define EXPORT_AS(name) __attribute__((export_name(name)))
#else
#define EXPORT_AS(name) EXPORT
#endif

/* This is 2^64 divided by the golden ratio. Multiplying by it spreads a number's bits, so the hashes all use it. */
#define GOLDEN_RATIO_64 0x9E3779B97F4A7C15u

/* A view of bytes that someone else owns. They do not end with a NUL. */
typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

/* A growing array of bytes. If memory runs out, it sets `failed` and ignores what does not fit. Callers therefore need
   not check each append: Python checks `failed` once at the end, and raises MemoryError. */
typedef struct {
    uint8_t *data;
    size_t size, capacity;
    bool failed;
} Buffer;

bool grow_buffer(Buffer *buffer, size_t extra_size);

/* Return where `extra_size` more bytes can be written, or NULL. The caller then adds what it wrote to `size`. */
static inline void *reserve(Buffer *buffer, size_t extra_size) {
    if (extra_size >= buffer->capacity - buffer->size && !grow_buffer(buffer, extra_size)) return NULL;
    return buffer->data + buffer->size;
}

static inline void append(Buffer *buffer, const void *data, size_t size) {
    void *to = reserve(buffer, size);
    if (!to || !size) return;
    memcpy(to, data, size);
    buffer->size += size;
}

static inline void append_byte(Buffer *buffer, int byte) { append(buffer, &(uint8_t){(uint8_t)byte}, 1); }
static inline void append_int32(Buffer *buffer, size_t value) { append(buffer, &(int32_t){(int32_t)value}, 4); }
static inline void append_text(Buffer *buffer, const char *text) { append(buffer, text, strlen(text)); }

static inline Bytes bytes_between(const uint8_t *start, const uint8_t *end) {
    return (Bytes){start, (size_t)(end - start)};
}

/* An ASCII letter is in lower case if it has this bit. */
enum { LOWER_CASE_BIT = 32 };

static inline bool is_space(int c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }
static inline bool is_digit(int c) { return (unsigned)(c - '0') < 10; }
static inline bool is_letter(int c) { return (unsigned)((c | LOWER_CASE_BIT) - 'a') < 26; }

static inline Bytes trim_spaces(Bytes text) {
    while (text.size && is_space(text.data[text.size - 1])) text.size--;
    for (; text.size && is_space(*text.data); text.size--) text.data++;
    return text;
}

/* Return the first occurrence of `byte` from `at` on, or `end` if there is none. */
static inline const uint8_t *find_byte(const uint8_t *at, const uint8_t *end, int byte) {
    const uint8_t *match = at < end ? memchr(at, byte, (size_t)(end - at)) : NULL;
    return match ? match : end;
}

#endif
