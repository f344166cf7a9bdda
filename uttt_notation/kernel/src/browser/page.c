/* This file is the kernel as the interactive board calls it, from the scripts in render/scripts/.

   It includes the parts of the kernel that a page needs, and is compiled to WebAssembly as one unit. The scripts read
   the structs below by byte offset, so their fields must stay in step with the scripts. A function that returns a
   pointer returns static memory, which lasts until that function is called again. */

/* A page has no grammar to fall back on, so its tokeniser must accept much longer games. */
#define MAX_TOKENS 4000000

#include "../buffer.c"
#include "../clock.c"
#include "../engine_api.c"
#include "../error_reasons.c"
#include "../game_state.c"
#include "../game_values.c"
#include "../lexer.c"
#include "../line_layout.c"
#include "../network.c"
#include "../network_search.c"
#include "../notation_choice.c"
#include "../notation_score.c"
#include "../notations.c"
#include "../open_boards_strategy.c"
#include "../pasted_messages.c"
#include "../patterns.c"
#include "../player_names.c"
#include "../playout_search.c"
#include "../referee.c"
#include "../results.c"
#include "../review.c"
#include "../review_comments.c"
#include "../rules.c"
#include "../scanning.c"
#include "../snapshots.c"
#include "../solver.c"
#include "../tag_pairs.c"
#include "../text.c"
#include "../tokeniser.c"
#include "../untidy_text.c"
#include "../variant_names.c"
#include "../verdict_messages.c"
#include "../win_in_n.c"
#include "../writer.c"

EXPORT_AS("start")
void page_start(void) { uttt_initialise(); }

/* The extra byte gives even an empty input an address of its own. */
EXPORT_AS("allocate")
void *page_allocate(size_t size) { return malloc(size + 1); }

EXPORT_AS("release")
void page_release(void *memory) { free(memory); }

/* Return a buffer to pass to a function that writes text. It is always the same one, emptied. */
EXPORT_AS("emptyBuffer")
Buffer *page_empty_buffer(void) {
    static Buffer buffer;
    buffer.size = 0;
    return &buffer;
}

/* ---- Positions. The scripts keep each one as the bytes of a GameState. ---- */

EXPORT_AS("stateSize")
size_t page_state_size(void) { return sizeof(GameState); }

EXPORT_AS("setUp")
int page_set_up(GameState *state, const uint8_t *ufen, size_t size, int rules, int starter) {
    return set_up_state(state, (Bytes){ufen, size}, rules, starter);
}

EXPORT_AS("play")
void page_play(GameState *state, int square) { play_square(state, square); }

/* Everything that the page needs in order to draw a position. An *owner* is X_WINS, O_WINS, DRAW, or 0 for nobody. */
typedef struct {
    uint8_t turn, result, target;
    uint8_t winning_line;                  /* its index in LINES plus one, or 0 */
    uint8_t board_owners[BOARD_NODES - 1]; /* the nine boards, and then any tiny boards */
    uint8_t square_owners[MAX_SQUARES];
    uint8_t move_statuses[MAX_SQUARES]; /* LEGAL, or why that square cannot be played */
} PositionView;

/* Return the owner of one bit of these three masks. */
static int find_owner(unsigned x_mask, unsigned o_mask, unsigned decided, int bit) {
    if (x_mask >> bit & 1) return X_WINS;
    if (o_mask >> bit & 1) return O_WINS;
    return decided >> bit & 1 ? DRAW : NO_RESULT;
}

static int find_winning_line(const Position *position) {
    if ((position->result != X_WINS && position->result != O_WINS) || position->rules & FIRST_BOARD) return 0;
    const int winner = position->result - X_WINS;
    for (int i = 0; i < 8; i++)
        if ((counted_boards(position, winner) & LINES[i]) == LINES[i] && position->won[winner] & LINES[i]) return 1 + i;
    return 0;
}

static void describe_recursive_squares(PositionView *view, const BoardTree *tree) {
    for (int node = FIRST_TINY_BOARD; node < BOARD_NODES + MAX_SQUARES; node++) {
        const int parent = parent_node(node);
        const int owner =
            find_owner(tree->owned[0][parent], tree->owned[1][parent], tree->decided[parent], (node - 1) % 9);
        if (node < BOARD_NODES) view->board_owners[node - 1] = (uint8_t)owner;
        else view->square_owners[node - BOARD_NODES] = (uint8_t)owner;
    }
}

static void describe_two_level_squares(PositionView *view, const Position *position) {
    for (int square = 0; square < 81; square++) {
        const int board = square / 9, cell = square % 9;
        view->square_owners[square] =
            (uint8_t)find_owner(position->marks[0][board], position->marks[1][board], 0, cell);
    }
}

EXPORT_AS("viewPosition")
const PositionView *page_view_position(const GameState *state) {
    static PositionView view;
    const Position *position = &state->position;
    view = (PositionView){
        .turn = position->turn,
        .result = position->result,
        .target = (uint8_t)target_node(state),
        .winning_line = (uint8_t)find_winning_line(position),
    };
    for (int board = 0; board < 9; board++)
        view.board_owners[board] = (uint8_t)find_owner(position->won[0], position->won[1], position->decided, board);
    const int square_count = position->rules & RECURSIVE ? MAX_SQUARES : 81;
    for (int square = 0; square < square_count; square++)
        view.move_statuses[square] = (uint8_t)check_square(state, square);
    if (position->rules & RECURSIVE) describe_recursive_squares(&view, &state->tree);
    else describe_two_level_squares(&view, position);
    return &view;
}

/* ---- Move text ---- */

/* Return the first lexeme of a text from the byte `offset` on. */
EXPORT_AS("nextLexeme")
const Lexeme *page_next_lexeme(const uint8_t *text, size_t size, size_t offset, int syntax) {
    static Lexeme lexeme;
    lexeme = next_lexeme((Bytes){text, size}, text + offset, syntax);
    return &lexeme;
}

/* Return a game's scores in each of the first `notations` notations. */
EXPORT_AS("scoreNotations")
const NotationScore *page_score_notations(const uint8_t *text, size_t size, const uint8_t *ufen, size_t ufen_size,
                                          int syntax, int rules, int notations) {
    static NotationScore scores[MAX_NOTATIONS];
    Bytes move_texts[MAX_NOTATIONS], start_ufens[MAX_NOTATIONS];
    GameOptions options[MAX_NOTATIONS];
    for (int trial = 0; trial < notations; trial++) {
        move_texts[trial] = (Bytes){text, size};
        start_ufens[trial] = (Bytes){ufen, ufen_size};
        options[trial] = (GameOptions){.rules = (uint16_t)rules, .syntax = (uint8_t)syntax, .notation = (uint8_t)trial};
    }
    Buffer error_flag = {0};
    uttt_score_notations(&(KernelGames){notations, move_texts, start_ufens, options}, notations, scores, &error_flag);
    return scores;
}

typedef struct {
    const Token *tokens;
    int32_t count;
    int32_t result;       /* the result that ends the text, or NO_RESULT */
    int32_t error_offset; /* where the text has a syntax error, or -1 */
    Violation violation;  /* its status is LEGAL if the game has no illegal move and no wrong result */
} RefereedGame;

/* Referee one game as the library does, and return the verdict with the game's tokens. The start position must be
   valid. `stated_results` has the bit 1 << result for each result that the tags state. */
EXPORT_AS("refereeGame")
const RefereedGame *page_referee_game(const uint8_t *text, size_t size, const uint8_t *ufen, size_t ufen_size,
                                      int syntax, int rules, int starter, int notation, int stated_results) {
    static RefereedGame game;
    static Tokeniser tokeniser;
    const bool is_tokenised = tokenise(&tokeniser, (Bytes){text, size}, syntax, notation, ufen_size > 0);
    game = (RefereedGame){tokeniser.tokens, tokeniser.count, tokeniser.result, -1};
    if (!is_tokenised) game.error_offset = (int32_t)(tokeniser.error - text);

    const Bytes move_text = {text, size}, start_ufen = {ufen, ufen_size};
    const GameOptions options = {
        (uint16_t)rules, (uint8_t)syntax, (uint8_t)notation, (uint8_t)starter, (uint8_t)stated_results,
    };
    Verdict verdict;
    Buffer out[3] = {{0}};
    uttt_referee_games(&(KernelGames){1, &move_text, &start_ufen, &options}, SKIP, &verdict, out);
    if (out[OUT_VIOLATIONS].size) memcpy(&game.violation, out[OUT_VIOLATIONS].data, sizeof game.violation);
    uttt_free_buffers(out, 3);
    return &game;
}

/* Rewrite a legal game's UPGN move text, which must be in notation 0, as canonical UPGN in `notation`. `ending` is the
   result to write after it. */
EXPORT_AS("writeCanonical")
const Buffer *page_write_canonical(const uint8_t *text, size_t size, const uint8_t *ufen, size_t ufen_size,
                                   const uint8_t *ending, size_t ending_size, int rules, int starter, int notation) {
    static Buffer out[2];
    const Bytes move_text = {text, size}, start_ufen = {ufen, ufen_size}, ending_text = {ending, ending_size};
    const GameOptions options = {.rules = (uint16_t)rules, .starter = (uint8_t)starter};
    const KernelGames one_game = {1, &move_text, &start_ufen, &options};
    const MainLines no_moves = {.offsets = (int32_t[]){0, 0}}; /* the writer uses these if the text is empty */
    out[OUT_TEXT].size = out[OUT_OFFSETS].size = 0;
    uttt_write_games(&one_game, &no_moves, &ending_text, NUMBERED, notation, out);
    return &out[OUT_TEXT];
}

/* ---- The opening explorer ---- */

static int mirror_square(int symmetry, int square) {
    const int board = lowest_bit(MIRRORED_MASK[symmetry][1 << square / 9]);
    const int cell = lowest_bit(MIRRORED_MASK[symmetry][1 << square % 9]);
    return 9 * board + cell;
}

/* Return where a square lies in the mirror image that the snapshot's key was made from. If the position is symmetrical,
   squares that are equivalent in it give the same number. */
static int canonical_square(const Snapshot *snapshot, int square) {
    int lowest = 81;
    for (int symmetry = 0; symmetry < SYMMETRIES; symmetry++)
        if (snapshot->key_symmetries >> symmetry & 1 && mirror_square(symmetry, square) < lowest)
            lowest = mirror_square(symmetry, square);
    return lowest;
}

static int count_marks(const Position *position) {
    int marks = 0;
    for (int board = 0; board < 9; board++) marks += 9 - BIT_COUNT[empty_cells(position, board)];
    return marks;
}

enum { GAME_ENDS_HERE = 81 };

typedef struct {
    uint8_t reaches_goal;
    uint8_t mover;     /* the side to move there */
    uint8_t next_move; /* as a square of the goal position, or GAME_ENDS_HERE */
} Continuation;

/* Find which games pass through the position `goal`, in any of its mirror images, and how each of them continues.

   All the games begin at `start`. The moves of game n are those from offsets[n] up to offsets[n + 1] in `squares`. */
EXPORT_AS("findContinuations")
void page_find_continuations(const GameState *goal, const GameState *start, const uint8_t *squares,
                             const int32_t *offsets, int games, Continuation *out) {
    enum { ALL_SYMMETRIES = (1 << SYMMETRIES) - 1 };
    Snapshot goal_snapshot = {0};
    take_snapshot(&goal_snapshot, goal);

    /* For each canonical square, the goal's lowest square that corresponds to it. */
    uint8_t goal_square[81];
    /* For each square, a bit for each of the goal's mirror images that has a mark there. */
    uint8_t marked_in_images[81] = {0};
    for (int square = 80; square >= 0; square--) {
        goal_square[canonical_square(&goal_snapshot, square)] = (uint8_t)square;
        if (empty_cells(&goal->position, square / 9) >> square % 9 & 1) continue;
        for (int symmetry = 0; symmetry < SYMMETRIES; symmetry++)
            marked_in_images[mirror_square(symmetry, square)] |= 1 << symmetry;
    }

    const int plies = count_marks(&goal->position) - count_marks(&start->position);
    for (int game = 0; game < games; game++) {
        const uint8_t *moves = squares + offsets[game];
        const int length = offsets[game + 1] - offsets[game];
        out[game] = (Continuation){0};

        /* Most games are ruled out without being replayed, because their moves are not all marked in any one mirror
           image. */
        unsigned possible_images = 0 <= plies && plies <= length ? ALL_SYMMETRIES : 0;
        for (int ply = 0; possible_images && ply < plies; ply++) possible_images &= marked_in_images[moves[ply]];
        if (!possible_images) continue;

        GameState state;
        copy_state(&state, start);
        for (int ply = 0; ply < plies; ply++) play_square(&state, moves[ply]);
        Snapshot snapshot = {0};
        take_snapshot(&snapshot, &state);
        if (snapshot.key != goal_snapshot.key) continue;
        const int next_move = plies < length ? goal_square[canonical_square(&snapshot, moves[plies])] : GAME_ENDS_HERE;
        out[game] = (Continuation){true, snapshot.turn, (uint8_t)next_move};
    }
}

/* ---- The engine ---- */

static const uint8_t NEVER_STOP = 0;
static SearchResult last_search_result;

EXPORT_AS("searcherSize")
size_t page_searcher_size(size_t max_nodes) { return uttt_searcher_size(max_nodes); }

EXPORT_AS("makeSearcher")
Searcher *page_make_searcher(uint8_t *memory, size_t max_nodes, const Weights *weights, size_t weights_size) {
    return uttt_make_searcher(memory, max_nodes, weights, weights_size);
}

EXPORT_AS("expectedProofNodes")
double page_expected_proof_nodes(const GameState *state) { return expected_proof_nodes(&state->position); }

EXPORT_AS("forgetTree")
void page_forget_tree(Searcher *searcher) { uttt_forget_tree(searcher); }

EXPORT_AS("solve")
const SearchResult *page_solve(const GameState *state, Searcher *searcher, uint64_t *table, size_t table_size,
                               uint32_t max_nodes) {
    last_search_result =
        solve(&state->position, searcher, table, table_size, (SearchLimits){max_nodes, 0, &NEVER_STOP}, NULL);
    return &last_search_result;
}

/* Search with the network, or by playouts if `searcher` is NULL. Some move other than `excluded_move` must be legal. */
EXPORT_AS("search")
const SearchResult *page_search(const GameState *state, Searcher *searcher, int excluded_move, uint32_t seed,
                                uint32_t max_nodes) {
    const SearchLimits limits = {max_nodes, 0, &NEVER_STOP};
    if (searcher) last_search_result = search_by_network(searcher, &state->position, excluded_move, limits);
    else last_search_result = search_by_playouts(&state->position, excluded_move, seed, limits);
    return &last_search_result;
}

/* Return the sentences that `explain_error` gives, and then the name of the error's kind on a line of its own. */
EXPORT_AS("explainError")
const Buffer *page_explain_error(const GameState *state, int played, int better, int next_move, int played_result,
                                 int better_result) {
    static Buffer text;
    text.size = 0;
    const char *kind = explain_error(&state->position, played, better, next_move, played_result, better_result, &text);
    append_byte(&text, '\n');
    append_text(&text, kind);
    return &text;
}

EXPORT_AS("startReview")
Review *page_start_review(const GameState *start, const uint8_t *squares, int plies, const uint8_t *opening,
                          size_t opening_size, int result, double nodes, double evaluations) {
    return start_review(&start->position, (Bytes){squares, plies}, (Bytes){opening, opening_size}, result, nodes,
                        evaluations);
}
