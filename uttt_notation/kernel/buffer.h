/* A growing array of bytes. Once memory runs out it sets `failed` and takes no more. */
#ifndef UTTT_BUFFER_H
#define UTTT_BUFFER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint8_t *data;
    size_t size, room;
    bool failed;
} Buffer;

typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

/* Where `more` bytes can be written, or NULL. The caller then adds to `size`. */
static inline uint8_t *reserve(Buffer *b, size_t more) {
    if (b->failed) return NULL;
    if (!b->data || more > b->room - b->size) {
        size_t room = 2 * (b->size + more) + 4096;
        uint8_t *data = realloc(b->data, room);
        if (!data) return b->failed = true, NULL;
        b->data = data, b->room = room;
    }
    return b->data + b->size;
}

static inline void put(Buffer *b, const void *data, size_t size) {
    uint8_t *to = reserve(b, size);
    if (to && size) memcpy(to, data, size), b->size += size;
}

static inline void put8(Buffer *b, unsigned value) { uint8_t v = (uint8_t)value; put(b, &v, 1); }
static inline void put16(Buffer *b, unsigned value) { uint16_t v = (uint16_t)value; put(b, &v, 2); }
static inline void put32(Buffer *b, size_t value) { int32_t v = (int32_t)value; put(b, &v, 4); }

static inline bool same(Bytes a, Bytes b) { return a.size == b.size && !memcmp(a.data, b.data, a.size); }
static inline bool is(Bytes a, const char *text) { return same(a, (Bytes){(const uint8_t *)text, strlen(text)}); }

/* Take the text up to the next `separator` off the front of `list`. */
static inline Bytes next_item(Bytes *list, int separator) {
    const uint8_t *end = list->size ? memchr(list->data, separator, list->size) : NULL;
    Bytes item = {list->data, end ? (size_t)(end - list->data) : list->size};
    list->data += item.size + !!end, list->size -= item.size + !!end;
    return item;
}

#endif
