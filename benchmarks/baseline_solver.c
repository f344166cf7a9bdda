/* The yardstick for the solver: plain alpha-beta on the standard rules, with a hash table (a decided board
   counts only by its owner), history ordering, and bounds for a side that can make no line any more.
   Reads utttai positions; prints each result and its seconds. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../uttt_notation/kernel/rules.c"

typedef struct { uint64_t key; int8_t low, high; uint8_t move; } Entry;
enum { ENTRIES = 1 << 22 };
static Entry *table;
static uint64_t marks_key[2][9][514], target_key[512], turn_key;
static int history[2][81];

static int search(const Position *p, int alpha, int beta) {
    if (p->result) return p->result == DRAW ? 0 : -1;
    int side = p->turn;
    unsigned hope[2] = {p->won[0], p->won[1]};
    uint64_t key = target_key[p->allowed] ^ (side ? turn_key : 0);
    for (int board = 0; board < 9; board++)
        for (int each = 0; each < 2; each++) {
            bool open = !(p->decided >> board & 1);
            hope[each] |= (open && HAS_LINE[FULL & ~p->marks[!each][board]]) << board;
            key ^= marks_key[each][board][open ? p->marks[each][board] : 512 + (p->won[each] >> board & 1)];
        }
    bool can_win = HAS_LINE[hope[side]], can_lose = HAS_LINE[hope[!side]];
    if (!can_win && !can_lose) return 0;
    Entry *entry = &table[key % ENTRIES], known = entry->key == key ? *entry : (Entry){key, -can_lose, can_win, 81};
    if (known.low >= beta || known.low == known.high) return known.low;
    if (known.high <= alpha) return known.high;
    if (known.low > alpha) alpha = known.low;
    if (known.high < beta) beta = known.high;

    uint8_t moves[81];
    int count = 0, best = -2, floor = alpha, empty = 0;
    for (int board = 0; board < 9; board++) {
        if (!(p->closed >> board & 1)) empty += COUNT[empty_cells(p, board)];
        for (unsigned cells = p->allowed >> board & 1 ? empty_cells(p, board) : 0; cells; cells &= cells - 1)
            moves[count++] = (uint8_t)(9 * board + lowest_bit(cells));
    }
    for (int i = 0; i < count && alpha < beta; i++) {
        int pick = i;
        for (int j = i + 1; j < count; j++)
            if (moves[j] == known.move || (moves[pick] != known.move && history[side][moves[j]] > history[side][moves[pick]])) pick = j;
        int move = moves[pick];
        moves[pick] = moves[i];
        Position child = *p;
        play(&child, move / 9, move % 9);
        int value = -search(&child, -beta, -alpha);
        if (value > best) best = value, known.move = (uint8_t)move;
        if (value > alpha) alpha = value;
        if (alpha >= beta) history[side][move] += empty;
    }
    if (best > floor) known.low = (int8_t)best;
    if (best < beta) known.high = (int8_t)best;
    *entry = known;
    return best;
}

static uint64_t random64(void) { return (uint64_t)rand() << 42 ^ (uint64_t)rand() << 21 ^ (uint64_t)rand(); }

int main(void) {
    init_rules();
    for (int i = 0; i < 2 * 9 * 514; i++) marks_key[i % 2][i / 2 % 9][i / 18] = random64();
    for (int i = 0; i < 512; i++) target_key[i] = random64();
    turn_key = random64();
    table = malloc(ENTRIES * sizeof *table);
    for (char line[200]; table && fgets(line, sizeof line, stdin) && strlen(line) > 92;) {
        Position p = empty_position(0, line[90] == '2');
        for (int square = 0; square < 81; square++)
            if (line[square] != '0') p.marks[line[square] - '1'][square / 9] |= 1 << square % 9;
        for (int board = 0; board < 9; board++) {
            int owner = line[81 + board] - '0';
            if (owner) p.closed = p.decided |= 1 << board;
            if (owner == 1 || owner == 2) p.won[owner - 1] |= 1 << board;
        }
        p.allowed = line[91] == '9' ? FULL & ~p.closed : 1 << (line[91] - '0');
        memset(table, 0, ENTRIES * sizeof *table), memset(history, 0, sizeof history);
        clock_t start = clock();
        int value = search(&p, -1, 1);
        printf("%d %f\n", value ? X_WINS + (p.turn ^ (value < 0)) : DRAW, (double)(clock() - start) / CLOCKS_PER_SEC);
    }
}
