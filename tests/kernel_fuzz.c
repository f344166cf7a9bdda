/* This program fuzzes the C kernel, so that AddressSanitizer can catch any access outside a buffer.

   Usage: kernel_fuzz ROUNDS WEIGHTS_FILE < GAMES

   Each round takes a piece of the text on standard input, corrupts it a little, and passes it through the kernel. Every
   input is copied into a block of exactly its own size, so that even a read of one byte too many is caught. At the end,
   the program prints how many valid games it met, which shows that the fuzzing got past the first checks. */
#include <stdio.h>

/* The test that compiles this program generates kernel.c, which includes every C file of the kernel. They are included
   rather than linked, because no header declares the functions that Python calls. */
#include "kernel.c"

/* These are the bytes that mean most to the readers, and some that start a UTF-8 character or are never valid. */
static const char AWKWARD_BYTES[] = "{}[]()\"\\ \t\r\n.-*#,;!?$/019eX=\xC2\xE2\xF0\xFF";
static const char *const START_UFENS[] = {"", "", "", "9/9/9/3O5/4X4/9/9/9/9 X 7", "XXX6/OOO6/9/9/9/9/9/9/9 X 0 1=X"};

/* Any mix of these bits is a rule set that the notation below can write. */
enum {
    FUZZED_RULES = MOST_BOARDS | HALF_POINTS | OPEN_BOARDS | LOSE_TURN | FIRST_BOARD | CENTRE_START | SHARED_DRAWS |
                   FREE_ANYWHERE,
};

/* Return a copy in which `changes` bytes have been replaced. The caller frees it. */
static Bytes mutated_copy(const uint8_t *data, size_t size, int changes) {
    uint8_t *copy = malloc(size);
    if (size) memcpy(copy, data, size);
    for (; size && changes; changes--) copy[rand() % size] = (uint8_t)AWKWARD_BYTES[rand() % sizeof AWKWARD_BYTES];
    return (Bytes){copy, size};
}

/* Define notation 0 as the one in which the centre square is "e5". */
static void define_grid_notation(void) {
    char lines[400] = "";
    for (int square = 0; square < 81; square++) {
        const int column = square / 9 % 3 * 3 + square % 3;
        const int row = square / 27 * 3 + square % 9 / 3;
        sprintf(lines + strlen(lines), "%c%d \n", 'a' + column, 9 - row);
    }
    uttt_define_notation(0, (uint8_t *)lines, strlen(lines), 2, 0, false, NO_NOTATION);
}

/* Pass a game that the referee has kept through every function that takes valid games. */
static void fuzz_writers(const KernelGames *game, const MainLines *main_line) {
    const Bytes no_ending = {0};
    Buffer text[2] = {{0}}, comments[4] = {{0}}, ufens[2] = {{0}};
    for (int style = NUMBERED; style <= JSON_NOTES; style++) uttt_write_games(game, main_line, &no_ending, style, 0, text);
    uttt_extract_comments(game, rand() % 2, comments);
    Snapshot *snapshots = calloc((size_t)main_line->offsets[1] + 1, sizeof *snapshots);
    uttt_take_snapshots(game, main_line->offsets, main_line->squares, snapshots);
    uttt_write_ufens(game, main_line->offsets, main_line->squares, ufens);
    free(snapshots);
    uttt_free_buffers(text, 2);
    uttt_free_buffers(comments, 4);
    uttt_free_buffers(ufens, 2);
}

/* Referee one move text under random options, and return whether it is valid. */
static bool fuzz_game(Bytes text, int syntax) {
    const char *ufen = START_UFENS[rand() % 5];
    const Bytes moves = mutated_copy(text.data, text.size, 0);
    const Bytes start = mutated_copy((const uint8_t *)ufen, strlen(ufen), rand() % 2);
    const GameOptions options = {
        .rules = (uint16_t)(rand() % 3 ? STANDARD_RULES : rand() & FUZZED_RULES),
        .syntax = (uint8_t)syntax,
        .starter = rand() % 8 == 0,
    };
    const KernelGames game = {1, &moves, &start, &options};

    NotationScore score;
    Buffer error_flag = {0};
    uttt_score_notations(&game, 1, &score, &error_flag);

    Verdict verdict;
    Buffer out[3] = {{0}};
    const int on_illegal = rand() % 3;
    uttt_referee_games(&game, on_illegal, &verdict, out);
    if (verdict.is_kept) {
        const MainLines main_line = {(int32_t[]){0, verdict.plies}, (uint16_t *)out[OUT_SQUARES].data,
                                     out[OUT_EVENTS].data};
        fuzz_writers(&game, &main_line);
    }
    uttt_free_buffers(out, 3);
    free((void *)moves.data);
    free((void *)start.data);
    return verdict.status == LEGAL;
}

/* Read a piece of text as games, as JSON and as CSV. Referee the whole piece, and each game that was found in it.
   Returns how many of those were valid. */
static size_t fuzz_readers(Bytes piece) {
    const int syntax = rand() % 2 ? UPGN : rand() % UNREADABLE;
    const int arrangement = syntax == PLAIN_TEXT ? GAME_PER_LINE + rand() % 2 : TAGGED;
    Buffer games[4] = {{0}}, json_values = {0}, csv_rows[2] = {{0}};
    int64_t consumed[2];
    uttt_find_games(piece.data, piece.size, rand() % 2, syntax, arrangement, consumed, games);
    uttt_find_json_values(piece.data, piece.size, rand() % 2, rand() % 2, 5, &json_values);
    uttt_find_csv_rows(piece.data, piece.size, ',', 1 + rand() % 9, 5, csv_rows);

    size_t valid_games = fuzz_game(piece, syntax);
    const FoundGame *found_games = (FoundGame *)games[OUT_GAMES].data;
    for (size_t i = 0; i < games[OUT_GAMES].size / sizeof(FoundGame); i++)
        valid_games += fuzz_game(found_games[i].moves, syntax);
    uttt_free_buffers(games, 4);
    uttt_free_buffers(&json_values, 1);
    uttt_free_buffers(csv_rows, 2);
    return valid_games;
}

/* Return some pieces of what people type, joined and then cut off at any byte. The caller frees the text. */
static Bytes random_typed_text(void) {
    static const char *const PIECES[] = {
        "[X ", "\"", "“", "» ", "]", "\\", "Ann: ", "[12:30] ", "e5 d6 b8 ", "(", ")", "oops", "😀", "\n", " ", "1", ".",
        "-", "–", "½", "/", ",", "X", " wins", " lost", " ff", "bye", "*", "center", "super", "Move", "{", "}", "$", "é",
    };
    Buffer text = {0};
    for (int count = 1 + rand() % 9; count; count--) append_text(&text, PIECES[rand() % LENGTH(PIECES)]);
    const Bytes copy = mutated_copy(text.data, text.size - rand() % 2, rand() % 4 == 0);
    free(text.data);
    return copy;
}

/* Pass a text to each function that reads what people type. `other` serves as the players' names. */
static void fuzz_typed_text(Bytes piece, Bytes other) {
    fuzz_game(piece, rand() % 2 ? UPGN : PLAIN_TEXT);
    Buffer out = {0};
    LineLayout layout;
    const NotationScore scores[2] = {{.words = 1}, {.fingerprint = 1, .words = 1}};
    uttt_read_tag_pair(piece.data, piece.size, &out);
    uttt_parse_rules(piece.data, piece.size, &out);
    uttt_parse_starter(piece.data, piece.size, other.data, other.size, piece.data, piece.size / 2, &out);
    uttt_parse_result(piece.data, piece.size, other.data, other.size, piece.data, piece.size / 2);
    uttt_is_unplayed_text(piece.data, piece.size);
    uttt_can_use_names(piece.data, piece.size, other.data, other.size);
    uttt_starts_with_move_by_o(piece.data, piece.size);
    uttt_without_headings(piece.data, piece.size, 1, &out);
    uttt_detect_line_layout(piece.data, piece.size, 1, &layout, &out);
    const NotationSet allowed = rand() % 4;
    uttt_choose_notation(scores, sizeof scores, 2, piece.data, piece.size, allowed, NO_NOTATION, NO_NOTATION, 0, NULL);
    uttt_free_buffers(&out, 1);
}

/* The tree is so small that a search fills it. */
enum { FUZZ_TREE_NODES = 2000 };

static Searcher *load_searcher(uint8_t *memory, const char *weights_file) {
    static _Alignas(64) Weights weights[FAMILY_COUNT];
    const size_t size = fread(weights, 1, sizeof weights, fopen(weights_file, "rb"));
    return uttt_make_searcher(memory, FUZZ_TREE_NODES, weights, size);
}

/* Generate a game under random rules, and run each search from a random point in it. */
static void fuzz_engine(Searcher *searcher, uint64_t seed) {
    enum { TABLE_SIZE = 1 << 10, MAX_NODES = 3000 };
    static uint64_t table[TABLE_SIZE];
    const SearchLimits limits = {MAX_NODES, 0, &(const uint8_t){0}};
    const int rules = rand() & (rand() % 2 ? MOST_BOARDS : FUZZED_RULES);

    uint16_t moves[81];
    const int playouts[2] = {0, 20};
    const int plies = play_two_level_game(rules, playouts, seed, moves);
    uint8_t padded_game[1][81];
    for (int ply = 0; ply < 81; ply++) padded_game[0][ply] = ply < plies ? (uint8_t)moves[ply] : END_OF_GAME;
    Opportunity opportunities[1][TIP_COUNT];
    uttt_find_opportunities(1, padded_game, rules, opportunities);
    float move_values[1][81];
    uttt_value_legal_moves(searcher, 1, padded_game, &(int8_t){(int8_t)(plies - 1)}, rules, move_values);

    Position position = empty_position(rules, 0);
    const int searched_ply = rand() % plies;
    for (int ply = 0; ply < plies; ply++) {
        if (ply == searched_ply) {
            memset(table, 0, sizeof table);
            solve(&position, searcher, table, TABLE_SIZE, limits, NULL);
            wins_within(&position, position.turn, 3, &(int64_t){MAX_NODES});
        }
        /* Searching three positions in a row makes the search reuse its tree. */
        if (ply >= searched_ply && ply < searched_ply + 3)
            search_by_network(searcher, &position, NO_MOVE, limits);
        play_move(&position, moves[ply] / 9, moves[ply] % 9);
    }
}

/* Return a random offset in the text. It is the start of a line in odd rounds, the start of a paragraph in half of the
   others, and anywhere in the rest. */
static size_t choose_piece_start(const uint8_t *text, size_t size, long round) {
    size_t start = rand() % size;
    if (round % 4 == 0) return start;
    while (start > 1 && !(text[start - 1] == '\n' && (text[start - 2] == '\n' || round % 2))) start--;
    return start;
}

int main(int argc, char **argv) {
    enum { MIN_TEXT_SIZE = 1000, MAX_PIECE_SIZE = 900, ROUNDS_PER_ENGINE_TEST = 250, ROUNDS_PER_LONG_TYPED_TEXT = 20 };
    if (argc < 3) return 2;
    static uint8_t text[1 << 20];
    const size_t size = fread(text, 1, sizeof text, stdin);
    uttt_initialise();
    define_grid_notation();
    uint8_t *searcher_memory = calloc(uttt_searcher_size(FUZZ_TREE_NODES), 1);
    Searcher *searcher = load_searcher(searcher_memory, argv[2]);

    size_t valid_games = 0;
    for (long round = size > MIN_TEXT_SIZE ? atol(argv[1]) : 0; round > 0; round--) {
        const size_t start = choose_piece_start(text, size, round);
        const size_t length = rand() % MAX_PIECE_SIZE;
        const Bytes piece = mutated_copy(text + start, length < size - start ? length : size - start, rand() % 3);
        valid_games += fuzz_readers(piece);
        const Bytes typed = random_typed_text();
        fuzz_typed_text(typed, piece);
        if (round % ROUNDS_PER_LONG_TYPED_TEXT == 0) fuzz_typed_text(piece, typed);
        free((void *)typed.data);
        free((void *)piece.data);
        if (round % ROUNDS_PER_ENGINE_TEST == 0) fuzz_engine(searcher, (uint64_t)round);
    }
    free(searcher_memory);
    printf("%zu valid games\n", valid_games);
}
