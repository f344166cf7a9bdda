/* Gives the kernel mutated pieces of the text on standard input, each in a block of exactly its own size, so that
   AddressSanitizer sees any read past an end. Prints how many valid games it met. Usage: kernel_fuzz ROUNDS */
#include <stdio.h>

#include "columns.h"
#include "engine.h"

static uint8_t *exact(const uint8_t *data, size_t size) {
    uint8_t *copy = malloc(size);
    return size ? memcpy(copy, data, size) : copy;
}

int main(int count, char **words) {
    static uint8_t text[1 << 20];
    static const char odd[] = "{}[]\"\\ \t\r\n.-*#,019e\xC2\xE2\xF0\xFF";
    static uint64_t table[1 << 10];
    char notations[400] = "grid", *spellings = notations + 5;
    for (int square = 0; square < 81; square++)
        sprintf(notations + strlen(notations), " %c%d", 'a' + square / 9 % 3 * 3 + square % 3, 9 - square / 27 * 3 - square % 9 / 3);
    size_t size = fread(text, 1, sizeof text, stdin), games = 0;
    init_rules(), init_solver();
    for (long round = count > 1 && size > 1000 ? atol(words[1]) : 0; round > 0; round--) {
        size_t from = rand() % size, length = rand() % 900;
        while (round % 4 && from > 1 && !(text[from - 1] == '\n' && (text[from - 2] == '\n' || round % 2))) from--;
        if (length > size - from) length = size - from;
        uint8_t *piece = exact(text + from, length);
        for (int changes = rand() % 3; length && changes; changes--) piece[rand() % length] = odd[rand() % sizeof odd];
        Settings settings = {round % 3, true, round % 5, false, rand() % 3 ? 0 : rand() % 64, rand() % 2, 0,
                             {(uint8_t *)notations, strlen(notations)}, {(const uint8_t *)"X\0a\0", 4}};
        Buffer out[COLUMNS + 2] = {{0}};
        next_cut((Bytes){piece, length}, rand() % (length + 1), &settings);
        scan((Bytes){piece, length}, &settings, out);
        games += out[RULES].size;

        Bytes columns[COLUMNS];
        for (int i = 0; i < COLUMNS; i++) {
            uint8_t *copy = exact(out[i].data, out[i].size);
            if (out[i].size && rand() % 40 == 0) copy[rand() % out[i].size] = (uint8_t)rand();
            columns[i] = (Bytes){copy, out[i].size};
        }
        uint8_t *skip = calloc(out[RULES].size + 1, 1), stop = 0, moves[81], events[81];
        write_games(columns, (Bytes){skip, out[RULES].size}, (Bytes){(uint8_t *)spellings, strlen(spellings)}, (Bytes){piece, 0},
                    round % 2, &out[COLUMNS], &out[COLUMNS + 1]);
        replay(piece, (int)length, settings.rules, 0, events);
        if (round % 500 == 0) {
            int plies = self_play(settings.rules, (int[]){0, 20}, (uint64_t)round, moves);
            Replay r = replay(moves, rand() % plies, settings.rules, 0, events);
            solve(&r.end, table, 1 << 10, 3000, 0, &stop);
        }
        for (int i = 0; i < COLUMNS; i++) free((void *)columns[i].data);
        for (int i = 0; i < COLUMNS + 2; i++) free(out[i].data);
        free(piece), free(skip);
    }
    printf("%zu valid games\n", games);
}
