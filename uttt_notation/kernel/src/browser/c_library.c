/* This file implements the few functions of the C library that the kernel needs in a browser.

   It is compiled apart from page.c. Letting the compiler inline these functions makes the playout search slower. */
#include "../c_library.h"

/* ---- Memory ----

   Every block's capacity is a power of two. A freed block goes on a list for its capacity, and is reused from there.
   Blocks are never merged or given back, which suits a page that asks for the same few sizes again and again. */

enum { WASM_PAGE_SIZE = 1 << 16, MIN_CAPACITY_BITS = 4, MAX_CAPACITY_BITS = 30 };

/* This header stands directly before the memory that the caller gets. */
typedef struct Block {
    _Alignas(16) int capacity_bits;
    struct Block *next_free;
} Block;

static Block *free_blocks[MAX_CAPACITY_BITS + 1];

/* Return `size` bytes that have never been used, or NULL if the browser has no more. */
static void *take_new_memory(size_t size) {
    static uint8_t *unused;
    static size_t unused_size;
    if (size > unused_size) {
        /* The page's scripts also grow the memory, so the new pages may not adjoin the previous ones. */
        const size_t pages = (size + WASM_PAGE_SIZE - 1) / WASM_PAGE_SIZE;
        const size_t first_page = __builtin_wasm_memory_grow(0, pages);
        if (first_page == SIZE_MAX) return NULL;
        unused = (uint8_t *)(first_page * WASM_PAGE_SIZE);
        unused_size = pages * WASM_PAGE_SIZE;
    }
    void *memory = unused;
    unused += size;
    unused_size -= size;
    return memory;
}

void *malloc(size_t size) {
    if (size > (size_t)1 << MAX_CAPACITY_BITS) return NULL;
    int capacity_bits = MIN_CAPACITY_BITS;
    while ((size_t)1 << capacity_bits < size) capacity_bits++;

    Block *block = free_blocks[capacity_bits];
    if (block) {
        free_blocks[capacity_bits] = block->next_free;
    } else {
        block = take_new_memory(sizeof(Block) + ((size_t)1 << capacity_bits));
        if (!block) return NULL;
        block->capacity_bits = capacity_bits;
    }
    return block + 1;
}

/* Without the attribute, the compiler would turn the body into a call of this very function. */
__attribute__((no_builtin("malloc"))) void *calloc(size_t count, size_t size) {
    void *memory = malloc(count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void free(void *memory) {
    if (!memory) return;
    Block *block = (Block *)memory - 1;
    block->next_free = free_blocks[block->capacity_bits];
    free_blocks[block->capacity_bits] = block;
}

void *realloc(void *memory, size_t size) {
    if (!memory) return malloc(size);
    const Block *block = (Block *)memory - 1;
    const size_t capacity = (size_t)1 << block->capacity_bits;
    if (size <= capacity) return memory;
    void *larger = malloc(size);
    if (!larger) return NULL;
    memcpy(larger, memory, capacity);
    free(memory);
    return larger;
}

/* ---- Bytes and numbers ---- */

void *memchr(const void *data, int byte, size_t size) {
    const uint8_t *bytes = data;
    for (size_t i = 0; i < size; i++)
        if (bytes[i] == (uint8_t)byte) return (void *)(bytes + i);
    return NULL;
}

int memcmp(const void *left, const void *right, size_t size) {
    const uint8_t *left_bytes = left, *right_bytes = right;
    for (size_t i = 0; i < size; i++)
        if (left_bytes[i] != right_bytes[i]) return left_bytes[i] - right_bytes[i];
    return 0;
}

size_t strlen(const char *text) {
    size_t size = 0;
    while (text[size]) size++;
    return size;
}

/* Unlike the standard function, this one is correct only for normal positive numbers. The kernel passes no others. */
float frexpf(float number, int *exponent) {
    enum { MANTISSA_BITS = 23, EXPONENT_OF_ONE_HALF = 126 };
    union {
        float real;
        int32_t bits;
    } value = {number};
    *exponent = (value.bits >> MANTISSA_BITS) - EXPONENT_OF_ONE_HALF;
    value.bits -= *exponent * (1 << MANTISSA_BITS);
    return value.real;
}
