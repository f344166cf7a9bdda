/* Counting, which is most of what a statistic does. */
#include "buffer.h"

/* `counts` has an item for each number that a uint16_t can be. */
EXPORT void uttt_count(const uint16_t *numbers, size_t size, int64_t counts[1 << 16]) {
    for (size_t i = 0; i < size; i++) counts[numbers[i]]++;
}
