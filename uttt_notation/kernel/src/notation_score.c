/* This file measures how well a game's moves read in a given notation. notation_score.h explains the measure. */
#include "notation_score.h"

enum { MAX_SCORED_MOVES = 300 };

/* Score the main line of the game that the referee has just tokenised.

   Each move after the first gains a point if it obeys the send rule, and each unknown word loses one. Up to the first
   error the full rules are used instead, so that a legal free choice also gains a point. `is_legal` says whether the
   start position could be set up. */
static NotationScore score_main_line(Referee *referee, bool is_legal) {
    const Tokeniser *tokeniser = &referee->tokeniser;
    GameState *state = &referee->current.state;
    const int squares_per_board = state->position.rules & RECURSIVE ? 81 : 9;
    uint64_t used_squares[MAX_SQUARES / 64 + 1] = {0}; /* one bit per square */
    NotationScore totals = {0};
    int previous = UNKNOWN_WORD;
    for (const Token *token = tokeniser->tokens; token < tokeniser->tokens + tokeniser->count; token++) {
        const int square = token->code;
        if (square == VARIATION_START) token = tokeniser->tokens + token->end_index;
        if (square == PASS || square > UNKNOWN_WORD) continue;
        totals.fingerprint = (totals.fingerprint + (unsigned)square + 1) * GOLDEN_RATIO_64;
        if (totals.words == MAX_SCORED_MOVES) continue;
        totals.words++;
        if (square == UNKNOWN_WORD) {
            totals.unknown_words++;
            totals.score--;
            is_legal = false;
        } else {
            const bool obeys_send = previous != UNKNOWN_WORD && previous % squares_per_board == square / 9;
            is_legal = is_legal && check_square(state, square) == LEGAL;
            totals.score += is_legal ? !state->is_empty : obeys_send;
            totals.sends += obeys_send;
            totals.repeats += used_squares[square / 64] >> square % 64 & 1;
            used_squares[square / 64] |= (uint64_t)1 << square % 64;
            if (is_legal) play_square(state, square);
        }
        previous = square;
    }
    return totals;
}

static NotationScore score_on_fast_path(Referee *referee, const KernelGames *games, size_t game) {
    const GameOptions *options = &games->options[game];
    const int notation = notation_for_rules(options->rules, options->notation);
    const bool is_set_up = start_game(referee, games, game);
    const bool is_tidy = tokenise_tidy_text(&referee->tokeniser, games->move_texts[game], options->syntax, notation);
    return is_tidy ? score_main_line(referee, is_set_up) : (NotationScore){.needs_grammar = true};
}

static NotationScore score_any_text(Referee *referee, const KernelGames *games, size_t game) {
    const bool is_set_up = start_game(referee, games, game);
    const bool is_tokenised = tokenise_game(referee, games, game);
    NotationScore score = referee->tokeniser.count ? score_main_line(referee, is_set_up) : (NotationScore){0};
    score.needs_grammar = !is_tokenised;
    return score;
}

/* Score `count` trials from `first` on, which are one text in different notations.

   In a wrong notation no text is tidy, so reading each trial in full would be slow. The fast path's scores stand if it
   reads the whole text in a notation that fits well. */
static void score_trials(Referee *referee, const KernelGames *trials, size_t first, size_t count,
                         NotationScore *scores) {
    bool is_settled = false;
    for (size_t trial = first; trial < first + count; trial++) {
        const NotationScore score = scores[trial] = score_on_fast_path(referee, trials, trial);
        is_settled |= !score.needs_grammar && !score.unknown_words && 2 * score.score + 1 >= score.words;
    }
    for (size_t trial = first; !is_settled && trial < first + count; trial++)
        if (scores[trial].needs_grammar || scores[trial].unknown_words)
            scores[trial] = score_any_text(referee, trials, trial);
}

void score_plain_text(Referee *referee, Bytes text, int notations, NotationScore *scores) {
    Bytes texts[MAX_NOTATIONS];
    const Bytes no_positions[MAX_NOTATIONS] = {{0}};
    GameOptions options[MAX_NOTATIONS];
    for (int trial = 0; trial <= notations; trial++) {
        texts[trial] = text;
        options[trial] = (GameOptions){.syntax = PLAIN_TEXT, .notation = (uint8_t)trial};
    }
    options[notations].rules = RECURSIVE;
    score_trials(referee, &(KernelGames){notations + 1, texts, no_positions, options}, 0, notations + 1, scores);
}

/* Write one score per game, for the notation that the game's options name. Each run of `trials_per_text` games must
   have the same text. */
EXPORT void uttt_score_notations(const KernelGames *games, size_t trials_per_text, NotationScore *scores,
                                 Buffer *error_flag) {
    Referee *referee = new_referee(error_flag);
    for (size_t first = 0; referee && first < games->count; first += trials_per_text)
        score_trials(referee, games, first, trials_per_text, scores);
    free_referee(referee, error_flag);
}
