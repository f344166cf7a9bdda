/* This file manages the memory of the buffers in which the kernel returns its output. */
#include "buffer.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

/* Make room for at least `extra_size` more bytes. If memory has run out, set `failed` and return false. */
bool grow_buffer(Buffer *buffer, size_t extra_size) {
    const size_t capacity = 2 * (buffer->size + extra_size) + 256;
    uint8_t *data = buffer->failed ? NULL : realloc(buffer->data, capacity);
    if (!data) {
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

/* Free the contents of an array of buffers. Python calls this once it has copied them. */
EXPORT void uttt_free_buffers(Buffer *buffers, size_t count) {
    for (size_t i = 0; i < count; i++) free(buffers[i].data);
}

/* Make glibc keep freed memory, so that each batch of games reuses the pages of the one before. This affects the whole
   process. With any other C library it does nothing. */
EXPORT void uttt_retain_freed_memory(void) {
#ifdef __GLIBC__
    enum { MEGABYTE = 1 << 20 };
    mallopt(M_MMAP_THRESHOLD, 16 * MEGABYTE);
    mallopt(M_TRIM_THRESHOLD, 64 * MEGABYTE);
    mallopt(M_TOP_PAD, 16 * MEGABYTE);
#endif
}
