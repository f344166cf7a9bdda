/* This file replays two-level games and records the position before each ply: as masks with a key, or as a ufen. */
#include "referee.h"

/* A position as the side to move sees it: index 0 is that side, and index 1 is its opponent. Python mirrors this
   struct. */
typedef struct {
    uint64_t key; /* equal for mirror images, and for X and O exchanged */
    uint16_t marks[2][9];
    uint16_t legal[9];      /* the legal cells of each board */
    uint16_t won[2], drawn; /* masks of boards */
    uint8_t turn;
    uint8_t key_symmetries; /* has a bit for each symmetry that gives the mirror image that the key was made from */
} Snapshot;

enum { SYMMETRIES = 8 };

/* The mirror image of each mask under each symmetry. */
static uint16_t MIRRORED_MASK[SYMMETRIES][512];

/* The symmetries are numbered as in game/squares.py. */
void init_symmetries(void) {
    enum { FLIP_COLUMNS = 1, FLIP_ROWS = 2, TRANSPOSE = 4 };
    for (int symmetry = 0; symmetry < SYMMETRIES; symmetry++) {
        for (int cell = 0; cell < 9; cell++) {
            int row = symmetry & TRANSPOSE ? cell % 3 : cell / 3;
            int column = symmetry & TRANSPOSE ? cell / 3 : cell % 3;
            if (symmetry & FLIP_ROWS) row = 2 - row;
            if (symmetry & FLIP_COLUMNS) column = 2 - column;
            for (int mask = 0; mask < 512; mask++)
                MIRRORED_MASK[symmetry][mask] |= (uint16_t)((mask >> cell & 1) << (3 * row + column));
        }
    }
}

/* Users store position keys, so the results of this function and of `compute_position_key` must never change. */
static uint64_t mix_position_key(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

/* Set `key` and `key_symmetries`. The key comes from the lowest hash among the position's eight mirror images. */
static void compute_position_key(Snapshot *snapshot, unsigned allowed) {
    enum { BITS_PER_BOARD = 18, SPARE_BITS_START = 3 * BITS_PER_BOARD };
    uint64_t lowest_hash = UINT64_MAX;
    for (int symmetry = 0; symmetry < SYMMETRIES; symmetry++) {
        const uint16_t *mirror = MIRRORED_MASK[symmetry];
        uint64_t words[3] = {0}; /* each word contains one row of boards */
        for (int board = 0; board < 9; board++) {
            const int mirrored_board = lowest_bit(mirror[1 << board]);
            const uint64_t marks = mirror[snapshot->marks[0][board]] << 9 | mirror[snapshot->marks[1][board]];
            words[mirrored_board / 3] |= marks << BITS_PER_BOARD * (mirrored_board % 3);
        }
        words[0] |= (uint64_t)mirror[allowed] << SPARE_BITS_START;
        words[1] |= (uint64_t)mirror[snapshot->won[0]] << SPARE_BITS_START;
        const uint64_t hash = mix_position_key(mix_position_key(mix_position_key(words[0]) + words[1]) + words[2]);
        if (hash < lowest_hash) {
            lowest_hash = hash;
            snapshot->key_symmetries = 0;
        }
        if (hash == lowest_hash) snapshot->key_symmetries |= (uint8_t)(1 << symmetry);
    }
    /* The lowest of eight hashes is not evenly spread, so it is mixed again. The shift keeps it positive as an
       int64. */
    snapshot->key = mix_position_key(lowest_hash) >> 1;
}

static void take_snapshot(Snapshot *snapshot, const GameState *state) {
    const Position *position = &state->position;
    const unsigned opening = state->is_empty ? opening_mask(position->rules) : ALL_NINE;
    for (int index = 0; index < 2; index++) {
        const int side = position->turn ^ index;
        memcpy(snapshot->marks[index], position->marks[side], sizeof snapshot->marks[index]);
        snapshot->won[index] = position->won[side];
    }
    snapshot->turn = position->turn;
    snapshot->drawn = position->decided ^ position->won[0] ^ position->won[1];
    for (int board = 0; board < 9; board++) {
        const bool is_allowed = (position->allowed & opening) >> board & 1;
        snapshot->legal[board] = is_allowed ? empty_cells(position, board) & opening : 0;
    }
    compute_position_key(snapshot, position->allowed);
}

/* Set `state` to a game's start. Returns false for a recursive game, or for a start position that is refused. */
static bool set_up_two_level_game(GameState *state, const KernelGames *games, size_t game) {
    const GameOptions *options = &games->options[game];
    return !(options->rules & RECURSIVE) &&
           set_up_state(state, games->start_ufens[game], options->rules, options->starter);
}

/* Write one Snapshot per ply. The moves of game n are those from offsets[n] up to offsets[n + 1] in `squares`. The
   caller fills `snapshots` with zeros, and those of recursive games stay so. */
EXPORT void uttt_take_snapshots(const KernelGames *games, const int32_t *offsets, const uint16_t *squares,
                           Snapshot *snapshots) {
    GameState state;
    for (size_t game = 0; game < games->count; game++) {
        if (!set_up_two_level_game(&state, games, game)) continue;
        for (int32_t ply = offsets[game]; ply < offsets[game + 1]; ply++) {
            take_snapshot(&snapshots[ply], &state);
            play_square(&state, squares[ply]);
        }
    }
}

/* ---- Ufen strings, such as "9/9/9/3O5/4X4/9/9/9/9 X 7" ---- */

/* A ufen numbers the boards from the bottom left, and the kernel from the top left. This converts either way. */
static int flip_vertically(int board) { return 3 * (2 - board / 3) + board % 3; }

static void append_ufen(Buffer *out, const GameState *state) {
    const Position *position = &state->position;
    char text[160], *to = text;
    for (int row = 0; row < 9; row++) {
        for (int column = 0; column < 9; column++) {
            const int board = row / 3 * 3 + column / 3, cell = row % 3 * 3 + column % 3;
            const int is_x = position->marks[0][board] >> cell & 1, is_o = position->marks[1][board] >> cell & 1;
            const char mark = ".XO"[is_x + 2 * is_o];
            /* An empty square starts a run of them, or lengthens the run before it. */
            if (mark == '.' && column && is_digit(to[-1])) to[-1]++;
            else *to++ = mark == '.' ? '1' : mark;
        }
        *to++ = row < 8 ? '/' : ' ';
    }
    *to++ = "XO"[position->turn];
    *to++ = ' ';
    const int target = target_node(state);
    *to++ = (char)(target ? '1' + flip_vertically(target - 1) : '0');

    /* The fourth field, such as "5=X,7=O", names the winner of each board in which both sides have a line. */
    char separator = ' ';
    for (int number = 0; number < 9; number++) {
        const int board = flip_vertically(number);
        if (!HAS_LINE[position->marks[0][board]] || !HAS_LINE[position->marks[1][board]]) continue;
        const char entry[4] = {separator, (char)('1' + number), '=', "XO"[position->won[1] >> board & 1]};
        memcpy(to, entry, sizeof entry);
        to += sizeof entry;
        separator = ',';
    }
    append(out, text, (size_t)(to - text));
}

/* Write the ufen before each ply. `out` gets the strings end to end, and then their offsets. The strings of recursive
   games are empty. */
EXPORT void uttt_write_ufens(const KernelGames *games, const int32_t *offsets, const uint16_t *squares, Buffer out[2]) {
    Buffer *text = &out[0], *text_offsets = &out[1];
    GameState state;
    append_int32(text_offsets, 0);
    for (size_t game = 0; game < games->count; game++) {
        const bool is_set_up = set_up_two_level_game(&state, games, game);
        for (int32_t ply = offsets[game]; ply < offsets[game + 1]; ply++) {
            if (is_set_up) {
                append_ufen(text, &state);
                play_square(&state, squares[ply]);
            }
            append_int32(text_offsets, text->size);
        }
    }
    text->failed |= text->size > INT32_MAX; /* the offsets would have overflowed */
}
