/* Columns of texts, each a Bytes. texts.py is their Python face. */
#include "buffer.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

bool grow(Buffer *buffer, size_t more) {
    size_t room = 2 * (buffer->size + more) + 256;
    uint8_t *data = buffer->failed ? NULL : realloc(buffer->data, room);
    if (!data) {
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    buffer->room = room;
    return true;
}

EXPORT void uttt_release(Buffer *buffers, size_t count) {
    for (size_t i = 0; i < count; i++) free(buffers[i].data);
}

EXPORT void uttt_keep_memory(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    mallopt(M_TOP_PAD, 16 << 20);
#endif
}

EXPORT void uttt_trim(Bytes *texts, size_t count) {
    for (size_t i = 0; i < count; i++) texts[i] = trimmed(texts[i]);
}

/* Most texts are a few bytes, for which a call to memcpy costs more than the copy. */
static inline void copy(uint8_t *to, const uint8_t *from, size_t size) {
    if (size > 16) {
        memcpy(to, from, size);
    } else if (size >= 8) {
        memcpy(to, from, 8);
        memcpy(to + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
        memcpy(to, from, 4);
        memcpy(to + size - 4, from + size - 4, 4);
    } else if (size) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
    }
}

/* Copy the texts end to end. `ends` gets a 0, and then where each ends. */
EXPORT void uttt_pack(const Bytes *texts, size_t count, uint8_t *data, int32_t *ends) {
    ends[0] = 0;
    for (size_t i = 0; i < count; i++) {
        copy(data + ends[i], texts[i].data, texts[i].size);
        ends[i + 1] = ends[i] + (int32_t)texts[i].size;
    }
}

/* A number that tells short texts apart, and only hashes those of eight bytes or more. */
static inline uint64_t short_key(Bytes text) {
    uint64_t key = 0, word;
    if (text.size < 4) {
        if (text.size) key = text.data[0] | text.data[text.size / 2] << 8 | text.data[text.size - 1] << 16;
        return key << 8 | text.size;
    }
    if (text.size < 8) {
        uint32_t first, last;
        memcpy(&first, text.data, 4);
        memcpy(&last, text.data + text.size - 4, 4);
        return (uint64_t)first << 32 ^ (last & 0xFFFFFF00u) ^ text.size; /* the byte left out is in `first` too */
    }
    for (size_t i = 0; i < text.size; i += 8) {
        memcpy(&word, text.data + (i + 8 <= text.size ? i : text.size - 8), 8);
        key = (key ^ key >> 29 ^ word) * 0x9E3779B97F4A7C15u;
    }
    return key | 8;
}

#ifndef __wasm__
/* Give equal texts equal `codes`, from 0, and note in `firsts` where each code first stands.
   Returns the number of codes, or -1 if memory ran out. */
EXPORT int32_t uttt_distinct(const Bytes *texts, size_t count, int32_t *codes, int32_t *firsts) {
    int bits = 4;
    while (((size_t)1 << bits) < count + count / 2) bits++;
    int32_t *slots = calloc((size_t)1 << bits, sizeof *slots), found = 0; /* a code plus one */
    uint64_t *keys = malloc((count + 1) * sizeof *keys);
    if (!slots || !keys) found = -1;
    for (size_t i = 0; i < count && found >= 0; i++) {
        if (i + 16 < count) __builtin_prefetch(texts[i + 16].data);
        uint64_t key = short_key(texts[i]);
        size_t slot = key * 0xD6E8FEB86659FD93u >> (64 - bits);
        for (; slots[slot]; slot = (slot + 1) & (((size_t)1 << bits) - 1)) {
            if (keys[slots[slot] - 1] != key) continue;
            if (texts[i].size < 8) break;
            Bytes other = texts[firsts[slots[slot] - 1]];
            if (other.size == texts[i].size && !memcmp(other.data, texts[i].data, other.size)) break;
        }
        if (!slots[slot]) {
            keys[found] = key;
            firsts[found] = (int32_t)i;
            slots[slot] = ++found;
        }
        codes[i] = slots[slot] - 1;
    }
    free(slots);
    free(keys);
    return found;
}

#endif

static inline uint64_t mixed(uint64_t key) {
    key *= 0x9E3779B97F4A7C15u;
    return key ^ key >> 32;
}

/* 64 bits for each text, the same in every process. */
EXPORT void uttt_hash(const Bytes *texts, size_t count, uint64_t *hashes) {
    for (size_t i = 0; i < count; i++) {
        const Bytes text = texts[i];
        uint64_t hash = mixed(text.size + 1), word;
        for (size_t at = 0; text.size >= 8 && at < text.size; at += 8) {
            memcpy(&word, text.data + (at + 8 <= text.size ? at : text.size - 8), 8);
            hash = mixed(mixed(hash ^ word));
        }
        hashes[i] = text.size < 8 ? mixed(mixed(hash ^ short_key(text))) : hash;
    }
}
