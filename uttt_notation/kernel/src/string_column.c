/* This file has the loops behind Python's StringColumn. A column is an array of Bytes, one for each string. */
#include "buffer.h"

/* Shrink each view so that it has no white space at either end. */
EXPORT void uttt_trim_strings(Bytes *strings, size_t count) {
    for (size_t i = 0; i < count; i++) strings[i] = trim_spaces(strings[i]);
}

/* Most strings are a few bytes long, and a call to memcpy would cost more than the copy. They are copied as two pieces
   of a fixed size, which may overlap. */
static inline void copy_string(uint8_t *to, const uint8_t *from, size_t size) {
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

/* Copy the strings end to end into `data`. `offsets` gets a 0, and then the end of each string. */
EXPORT void uttt_concatenate_strings(const Bytes *strings, size_t count, uint8_t *data, int32_t *offsets) {
    offsets[0] = 0;
    for (size_t i = 0; i < count; i++) {
        copy_string(data + offsets[i], strings[i].data, strings[i].size);
        offsets[i + 1] = offsets[i] + (int32_t)strings[i].size;
    }
}

/* Return the eight bytes at `offset` in a string of at least eight. If fewer are left, return its last eight. */
static inline uint64_t load_eight_bytes(Bytes string, size_t offset) {
    uint64_t word;
    memcpy(&word, string.data + (offset + 8 <= string.size ? offset : string.size - 8), 8);
    return word;
}

/* Return a key for a string. A string of under eight bytes fits in its key, so no other string has the same one.
   The key of a longer string is only a hash. */
static inline uint64_t string_key(Bytes string) {
    uint64_t key = 0;
    if (string.size < 4) {
        if (string.size) key = string.data[0] | string.data[string.size / 2] << 8 | string.data[string.size - 1] << 16;
        return key << 8 | string.size;
    }
    if (string.size < 8) {
        uint32_t first_four, last_four;
        memcpy(&first_four, string.data, 4);
        memcpy(&last_four, string.data + string.size - 4, 4);
        /* The size replaces a byte of `last_four` that is also in `first_four`. */
        return (uint64_t)first_four << 32 ^ (last_four & 0xFFFFFF00u) ^ string.size;
    }
    for (size_t offset = 0; offset < string.size; offset += 8) {
        const uint64_t word = load_eight_bytes(string, offset);
        key = (key ^ key >> 29 ^ word) * GOLDEN_RATIO_64;
    }
    return key | 8; /* no short string's key has this bit */
}

/* Number the distinct strings from 0, as pandas.factorize does. `codes` gets each string's number, and `first_rows`
   gets the row where each number first occurs. Returns how many are distinct, or -1 if memory ran out. */
EXPORT int32_t uttt_factorize_strings(const Bytes *strings, size_t count, int32_t *codes, int32_t *first_rows) {
    enum { PREFETCH_DISTANCE = 16 };
    int slot_bits = 4;
    while (((size_t)1 << slot_bits) < count + count / 2) slot_bits++;
    const size_t slot_mask = ((size_t)1 << slot_bits) - 1;

    /* This is a hash table with linear probing. A slot contains a code plus one, or 0 if it is empty. */
    int32_t *slots = calloc(slot_mask + 1, sizeof *slots);
    uint64_t *keys_by_code = malloc((count + 1) * sizeof *keys_by_code);
    int32_t distinct_count = 0;
    if (!slots || !keys_by_code) distinct_count = -1;
    for (size_t row = 0; row < count && distinct_count >= 0; row++) {
        if (row + PREFETCH_DISTANCE < count) __builtin_prefetch(strings[row + PREFETCH_DISTANCE].data);
        const uint64_t key = string_key(strings[row]);
        size_t slot = key * 0xD6E8FEB86659FD93u >> (64 - slot_bits);
        for (; slots[slot]; slot = (slot + 1) & slot_mask) {
            if (keys_by_code[slots[slot] - 1] != key) continue;
            if (strings[row].size < 8) break;
            const Bytes candidate = strings[first_rows[slots[slot] - 1]];
            if (candidate.size == strings[row].size && !memcmp(candidate.data, strings[row].data, candidate.size))
                break;
        }
        if (!slots[slot]) {
            keys_by_code[distinct_count] = key;
            first_rows[distinct_count] = (int32_t)row;
            slots[slot] = ++distinct_count;
        }
        codes[row] = slots[slot] - 1;
    }
    free(slots);
    free(keys_by_code);
    return distinct_count;
}

static inline uint64_t mix_string_hash(uint64_t hash) {
    hash *= GOLDEN_RATIO_64;
    return hash ^ hash >> 32;
}

/* Write a 64-bit hash of each string. Unlike Python's own hashes, these are the same in every process. */
EXPORT void uttt_hash_strings(const Bytes *strings, size_t count, uint64_t *hashes) {
    for (size_t i = 0; i < count; i++) {
        const Bytes string = strings[i];
        uint64_t hash = mix_string_hash(string.size + 1);
        for (size_t offset = 0; string.size >= 8 && offset < string.size; offset += 8)
            hash = mix_string_hash(mix_string_hash(hash ^ load_eight_bytes(string, offset)));
        hashes[i] = string.size < 8 ? mix_string_hash(mix_string_hash(hash ^ string_key(string))) : hash;
    }
}
