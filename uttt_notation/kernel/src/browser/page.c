/* The kernel as render/scripts/kernel.js calls it. This is compiled to WebAssembly, as one unit with the rest. */
#define MOST_TOKENS 4000000 /* a page has no grammar to hand a very long game to */

#include "c_library.c"

#include "../board.c"
#include "../engine.c"
#include "../network.c"
#include "../occasions.c"
#include "../patterns.c"
#include "../playouts.c"
#include "../quickest.c"
#include "../referee.c"
#include "../rules.c"
#include "../snapshots.c"
#include "../solve.c"
#include "../texts.c"
#include "../tokens.c"
#include "../tree.c"
#include "../write.c"

#define FOR_PAGE(type, name) __attribute__((export_name(#name))) type page_##name

FOR_PAGE(void, _initialize)(void) {}
FOR_PAGE(void, start)(void) { uttt_start(); }
FOR_PAGE(void *, allocate)(size_t size) { return malloc(size + 1); }
FOR_PAGE(void, release)(void *memory) { free(memory); }

/* ---- Positions ---- */

FOR_PAGE(size_t, boardSize)(void) { return sizeof(Board); }
FOR_PAGE(int, setUp)(Board *board, const uint8_t *ufen, size_t size, int rules, int first) {
    return set_up(board, (Bytes){ufen, size}, rules, first);
}
FOR_PAGE(void, play)(Board *board, int square) { play_at(board, square); }

/* Owners are 0 for nobody, or a result. `takes` has a bit for each side whose mark there would win an undecided board. */
typedef struct {
    uint8_t turn, result, target, playable, line; /* `line` is 1 more than the winner's place in LINES, or 0 */
    uint8_t boards[NODES - 1], marks[MOST_SQUARES], faults[MOST_SQUARES], takes[81];
} View;

static int owner_in(unsigned x, unsigned o, unsigned decided, int part) {
    return x >> part & 1 ? X_WINS : o >> part & 1 ? O_WINS : decided >> part & 1 ? DRAW : NO_RESULT;
}

static int winning_line(const Position *p) {
    if ((p->result != X_WINS && p->result != O_WINS) || p->rules & FIRST_BOARD) return 0;
    const int winner = p->result - X_WINS;
    for (int i = 0; i < 8; i++)
        if ((counted_boards(p, winner) & LINES[i]) == LINES[i] && p->won[winner] & LINES[i]) return 1 + i;
    return 0;
}

FOR_PAGE(const View *, view)(const Board *board) {
    static View view;
    const Position *p = &board->flat;
    const Tree *tree = &board->tree;
    view = (View){p->turn, p->result, (uint8_t)target_of(board), (uint8_t)playable_squares(p), (uint8_t)winning_line(p)};
    for (int part = 0; part < 9; part++) view.boards[part] = (uint8_t)owner_in(p->won[0], p->won[1], p->decided, part);
    for (int square = 0; square < (p->rules & RECURSIVE ? MOST_SQUARES : 81); square++) view.faults[square] = (uint8_t)fault_at(board, square);
    for (int node = 10; p->rules & RECURSIVE && node < NODES + MOST_SQUARES; node++) {
        const int parent = parent_of(node), owner = owner_in(tree->owned[0][parent], tree->owned[1][parent], tree->decided[parent], (node - 1) % 9);
        *(node < NODES ? &view.boards[node - 1] : &view.marks[node - NODES]) = (uint8_t)owner;
    }
    for (int square = 0; !(p->rules & RECURSIVE) && square < 81; square++) {
        const int part = square / 9, cell = square % 9;
        view.marks[square] = (uint8_t)owner_in(p->marks[0][part], p->marks[1][part], 0, cell);
        for (int side = 0; side < 2 && !view.marks[square] && !view.boards[part]; side++)
            view.takes[square] |= (COMPLETES[p->marks[side][part]] >> cell & 1) << side;
    }
    return &view;
}

/* ---- Text ---- */

FOR_PAGE(void, defineNotation)(int number, const uint8_t *forms, size_t size, int levels, int joiner, int numeric) {
    uttt_define_notation(number, forms, size, levels, joiner, numeric);
}

/* `stuck_at` is where the text could not be read, or -1. */
typedef struct {
    const Token *tokens;
    int32_t count, claim, stuck_at;
} Tokens;

FOR_PAGE(const Tokens *, tokenise)(const uint8_t *text, size_t size, int syntax, int notation) {
    static Tokeniser t;
    static Tokens found;
    t.latest = text;
    const bool is_read = tokenise(&t, (Bytes){text, size}, syntax, notation);
    const int32_t stuck_at = t.depth && t.latest == t.end ? t.tokens[t.opened[t.depth - 1]].at : (int32_t)(t.latest - text);
    found = (Tokens){t.tokens, t.count, t.claim, is_read ? -1 : stuck_at};
    return &found;
}

/* From legal move text in the first notation to the canonical form in another. */
FOR_PAGE(const Buffer *, canonical)(const uint8_t *text, size_t size, const uint8_t *ufen, size_t ufen_size,
                                    const uint8_t *ending, size_t ending_size, int rules, int first, int notation) {
    static Buffer out[2];
    const Entries game = {1, &(Bytes){text, size}, &(Bytes){ufen, ufen_size}, &(Setup){.rules = (uint16_t)rules, .first = (uint8_t)first}};
    out[TEXT].size = out[ENDS].size = 0;
    uttt_write(&game, &(Plies){(int32_t[]){0, 0}}, &(Bytes){ending, ending_size}, NUMBERED, notation, out);
    return &out[TEXT];
}

/* ---- The explorer ---- */

static int image_of(int symmetry, int square) {
    return 9 * lowest_bit(IMAGE[symmetry][1 << square / 9]) + lowest_bit(IMAGE[symmetry][1 << square % 9]);
}

/* A square's name in the image that the key is made from. Squares that the position's symmetry makes equal share it. */
static int usual_square(const Snapshot *s, int square) {
    int least = square + 81;
    for (int symmetry = 0; symmetry < 8; symmetry++)
        if (s->symmetries >> symmetry & 1 && image_of(symmetry, square) < least) least = image_of(symmetry, square);
    return least;
}

static int marks_in(const Position *p) {
    int marks = 0;
    for (int part = 0; part < 9; part++) marks += 9 - COUNT[empty_cells(p, part)];
    return marks;
}

typedef struct {
    uint8_t is_reached, mover, square; /* `square` is 81 if the game ends there */
} Passage;

/* For games from one `start`: whether each stands at the `goal` in some mirror image, and which move of the goal's it
   makes next. `ends` has one more item than there are games. */
FOR_PAGE(void, passages)(const Board *goal, const Board *start, const uint8_t *squares, const int32_t *ends, int games, Passage *out) {
    Snapshot wanted = {0};
    uint8_t goals_square[81], marked_in_images[81] = {0};
    take_snapshot(&wanted, goal);
    for (int square = 80; square >= 0; square--) {
        goals_square[usual_square(&wanted, square)] = (uint8_t)square;
        for (int symmetry = 0; symmetry < 8 && !(empty_cells(&goal->flat, square / 9) >> square % 9 & 1); symmetry++)
            marked_in_images[image_of(symmetry, square)] |= 1 << symmetry;
    }
    const int plies = marks_in(&goal->flat) - marks_in(&start->flat);
    for (int game = 0; game < games; game++) {
        const uint8_t *moves = squares + ends[game];
        const int length = ends[game + 1] - ends[game];
        unsigned images = 0 <= plies && plies <= length ? 255 : 0;
        for (int ply = 0; images && ply < plies; ply++) images &= marked_in_images[moves[ply]];
        out[game] = (Passage){0};
        if (!images) continue;
        Board board;
        Snapshot found = {0};
        copy_board(&board, start);
        for (int ply = 0; ply < plies; ply++) play_at(&board, moves[ply]);
        take_snapshot(&found, &board);
        if (found.key == wanted.key) out[game] = (Passage){true, found.turn, plies < length ? goals_square[usual_square(&found, moves[plies])] : 81};
    }
}

/* ---- The engine ---- */

static const uint8_t NEVER;
static Finding finding;

FOR_PAGE(size_t, searcherSize)(size_t branches) { return uttt_searcher_size(branches); }
FOR_PAGE(Searcher *, makeSearcher)(uint8_t *zeros, size_t branches, const Weights *weights, size_t size) {
    return uttt_make_searcher(zeros, branches, weights, size);
}
FOR_PAGE(void, forgetTree)(Searcher *s) { s->used = 0; }
FOR_PAGE(int, hasNetwork)(int rules) { return has_network(rules); }

FOR_PAGE(const Finding *, solve)(const Board *board, Searcher *s, uint64_t *table, size_t entries, uint32_t nodes) {
    finding = solve(&board->flat, s, table, entries, (Limits){nodes, 0, &NEVER}, NULL);
    return &finding;
}

/* By playouts if there is no searcher. Some move other than `barred` must be legal. */
FOR_PAGE(const Finding *, search)(const Board *board, Searcher *s, int barred, uint32_t seed, uint32_t work) {
    const Limits limits = {work, 0, &NEVER};
    finding = s ? search_by_network(s, &board->flat, barred, limits) : search_by_playouts(&board->flat, barred, seed, limits);
    return &finding;
}
