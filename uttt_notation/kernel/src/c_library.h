/* This header declares the functions of the C library that the kernel uses.

   The native build takes them from the system. The WebAssembly build has no C library, because compiling one would
   take longer than the rest of the install. It takes them from browser/c_library.c. */
#ifndef UTTT_C_LIBRARY_H
#define UTTT_C_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __wasm__
void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void *realloc(void *memory, size_t size);
void free(void *memory);
void *memchr(const void *data, int byte, size_t size);
int memcmp(const void *left, const void *right, size_t size);
size_t strlen(const char *text);
float frexpf(float number, int *exponent);

/* The compiler turns these three into WebAssembly instructions, so they need no definition. */
void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
float sqrtf(float number);
#else
#include <math.h>
#include <stdlib.h>
#include <string.h>
#endif

#endif
