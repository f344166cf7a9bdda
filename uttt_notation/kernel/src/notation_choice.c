/* This file chooses the notation of some games, from their scores in every notation. */
#include "notation_score.h"
#include "scanning.h"

/* A notation needs this many more points than the preferred one to replace it. That is four more moves that obey the
   send rule, which chance gives about once in 6,000 tries. */
enum { POINTS_TO_OVERRULE = 8 };

/* A set of notations has a bit for the number of each. */
typedef uint32_t NotationSet;

typedef struct {
    const NotationScore *scores; /* a row for each game, and a column for each notation */
    size_t games;
    int notations;
    Bytes text; /* the games' move texts, one after another */
} Sample;

static inline bool has_notation(NotationSet set, int notation) { return notation >= 0 && set >> notation & 1; }
static inline bool has_several(NotationSet set) { return set & (set - 1); }

/* ---- Points ---- */

/* A notation that splits each word in two has twice as many chances to score, so every word costs half a point. */
static int total_points(const Sample *sample, int notation) {
    int points = 0;
    for (size_t game = 0; game < sample->games; game++) {
        const NotationScore *score = &sample->scores[game * sample->notations + notation];
        points += 2 * score->score - score->words;
    }
    return points;
}

static bool reads_any_move(const Sample *sample, int notation) {
    for (size_t game = 0; game < sample->games; game++) {
        const NotationScore *score = &sample->scores[game * sample->notations + notation];
        if (score->words > score->unknown_words) return true;
    }
    return false;
}

/* Return the notations with the most points, among the allowed ones in which at least one word is a move. */
static NotationSet find_best_notations(const Sample *sample, NotationSet allowed, int expected, int preferred) {
    NotationSet candidates = 0, best = 0;
    int highest = 0;
    for (int notation = 0; notation < sample->notations; notation++) {
        if (!has_notation(allowed, notation) || !reads_any_move(sample, notation)) continue;
        const int points = total_points(sample, notation);
        if (!candidates || points > highest) {
            highest = points;
            best = 0;
        }
        if (points == highest) best |= 1u << notation;
        candidates |= 1u << notation;
    }
    if (!has_notation(candidates, preferred)) return best;
    const int tolerance = has_notation(best, expected) ? 1 : POINTS_TO_OVERRULE;
    return highest - total_points(sample, preferred) < tolerance ? 1u << preferred : best;
}

/* ---- The look of the text ---- */

static bool is_in_move(int c) { return is_word_character(c) || c == ',' || c == '/' || c == '-'; }

/* Return the next word outside comments, and move `*at` past it. At the end, the word is empty. */
static Bytes read_any_word(const uint8_t **at, const uint8_t *end) {
    while (*at < end && !is_in_move(peek_character(*at, end))) {
        if (**at == '{') *at = find_byte(*at, end, '}');
        else if (**at == LIST_ANNOTATION_PREFIX) *at = find_byte(*at, end, 0);
        else read_character(at, end);
    }
    const uint8_t *const start = *at;
    *at = skip_while(start, end, is_in_move);
    return bytes_between(start, *at);
}

static bool is_move_number(Bytes word, const uint8_t *end) {
    return match_one_of(skip_one_of(match_digits(word.data, end, 6), end, " "), end, ".:)…");
}

static Bytes read_move_word(const uint8_t **at, const uint8_t *end) {
    Bytes word = read_any_word(at, end);
    while (word.size && is_move_number(word, end)) word = read_any_word(at, end);
    return word;
}

static bool has_move_numbers(Bytes text) {
    const uint8_t *at = text.data;
    for (Bytes word; (word = read_any_word(&at, end_of(text))).size;)
        if (is_move_number(word, end_of(text))) return true;
    return false;
}

static bool looks_recursive(Bytes text) {
    enum { EXAMINED_WORDS = 9 };
    const Notation *recursive = &NOTATIONS[RECURSIVE_NOTATION];
    const uint8_t *at = text.data;
    for (int count = 0; count < EXAMINED_WORDS; count++) {
        const Bytes word = read_move_word(&at, end_of(text));
        if (recursive->words[find_word_slot(recursive, hash_word(0, word.data, end_of(word)))].square) return true;
    }
    return false;
}

/* Return whether a notation accepts a word only as an unusual form: "42" for 4,2, or "4,2" for two indexes. */
static bool is_unusual_form(Bytes word, int notation) {
    const Bytes example = square_name(notation, 0);
    const bool writes_commas = find_byte(example.data, end_of(example), ',') < end_of(example);
    if (writes_commas) return word.size == 2 && is_digit(word.data[0]) && is_digit(word.data[1]);
    const bool is_index = NOTATIONS[notation].is_numeric && !NOTATIONS[notation].joiner;
    return is_index && word.size == 3 && find_byte(word.data, end_of(word), ',') < end_of(word);
}

/* ---- Ties ---- */

/* Drop each notation that only mirrors another one of the set. Those two tie unless there is a start position. */
static NotationSet without_mirrors(NotationSet set) {
    NotationSet distinct = set;
    for (int notation = 0; notation < RECURSIVE_NOTATION; notation++)
        if (has_notation(set, notation) && has_notation(set, NOTATIONS[notation].mirror_of)) distinct ^= 1u << notation;
    return distinct;
}

static NotationSet without_unusual_forms(NotationSet set, Bytes text) {
    const uint8_t *at = text.data;
    const Bytes first_word = read_move_word(&at, end_of(text));
    NotationSet usual = 0;
    for (int notation = 0; notation < RECURSIVE_NOTATION; notation++)
        if (has_notation(set, notation) && !is_unusual_form(first_word, notation)) usual |= 1u << notation;
    return usual ? usual : set;
}

static bool give_same_games(const Sample *sample, NotationSet set) {
    for (size_t game = 0; game < sample->games; game++) {
        const NotationScore *row = &sample->scores[game * sample->notations];
        for (int notation = 0; notation < sample->notations; notation++)
            if (has_notation(set, notation) && row[notation].fingerprint != row[__builtin_ctz(set)].fingerprint)
                return false;
    }
    return true;
}

/* Return the set of the one notation that fits some games best. It is empty if none fits, and has several if those fit
   equally well and give different games.

   `allowed` is the set to choose from. `preferred` is chosen unless `expected` fits better, or another much better.
   Either may be NO_NOTATION. Unless it is NULL, `*mirror` gets a notation that fits as well as the chosen one, and
   gives the mirror images of the same games. */
EXPORT_AS("chooseNotation")
NotationSet uttt_choose_notation(const NotationScore *scores, size_t scores_size, int notations, const uint8_t *text,
                                 size_t text_size, NotationSet allowed, int expected, int preferred, int has_tags,
                                 int32_t *mirror) {
    const Sample sample = {scores, scores_size / sizeof *scores / notations, notations, {text, text_size}};
    NotationSet best = find_best_notations(&sample, allowed, expected, preferred);
    if (!best) return looks_recursive(sample.text) ? 1u << RECURSIVE_NOTATION : 0;
    if (has_several(without_mirrors(best))) best = without_unusual_forms(best, sample.text);

    const NotationSet distinct = without_mirrors(best);
    if (!give_same_games(&sample, distinct)) {
        const bool looks_like_upgn = has_tags || has_move_numbers(sample.text);
        return looks_like_upgn && has_notation(distinct, GRID_NOTATION) ? 1u << GRID_NOTATION : distinct;
    }
    const int chosen = __builtin_ctz(distinct);
    for (int notation = 0; mirror && notation < notations; notation++)
        if (has_notation(best, notation) && NOTATIONS[notation].mirror_of == chosen) *mirror = notation;
    return 1u << chosen;
}
