/* Each step follows the moves with the highest worth plus doubt to a leaf, and has the network value every move there. */
#include "tree.h"

#include "c_library.h"

static const float EXPLORATION = 0.125f;
/* The network's own value of a move counts in its mean as this many visits more. */
static const float PRIOR_VISITS = 2;
/* Keeps every estimate apart from a proved win or loss. */
static const float SUREST = 0.999f;

static inline int plain_proof(const Position *after, int mover) {
    if (after->result) return after->result == DRAW ? DRAWN : after->result == X_WINS + mover ? WON : LOST;
    return can_win_a_board(after, deciding_boards(after)) ? LOST : UNPROVED;
}

static void expand_leaf(Searcher *s, Branch *leaf, const Position *p) {
    uint8_t moves[81], open[81];
    float values[81];
    Branch *replies = &s->branches[leaf->replies = s->used], *unproved[81];
    int count = 0;
    s->used += leaf->count = (uint8_t)legal_moves(p, moves);
    for (int i = 0; i < leaf->count; i++) {
        Position after = *p;
        play(&after, PARTS[moves[i]].board, PARTS[moves[i]].cell);
        int proved = plain_proof(&after, p->turn);
        float value = (float)(proved - DRAWN);
        replies[i] = (Branch){value, value, 1, 1, .move = moves[i], .proved = (uint8_t)proved};
        unproved[count] = &replies[i], open[count] = moves[i];
        count += !proved;
    }
    value_moves(&s->network, p, open, count, values);
    for (int i = 0; i < count; i++) unproved[i]->minimax = unproved[i]->mean = SUREST * values[i];
    s->evaluations += leaf->count;
}

/* Returns whether anything changed. */
static inline bool back_up(const Searcher *s, Branch *b) {
    const Branch *replies = &s->branches[b->replies];
    float best = -1, before = b->minimax;
    bool all_proved = true;
    for (int i = 0; i < b->count; i++) {
        best = replies[i].minimax > best ? replies[i].minimax : best;
        all_proved &= replies[i].proved != UNPROVED;
    }
    b->minimax = -best;
    if (all_proved || best == 1) b->proved = (uint8_t)(DRAWN - (int)best), b->mean = -best;
    return b->proved || b->minimax != before;
}

static inline Branch *next_to_visit(const Searcher *s, const Branch *b) {
    Branch *replies = &s->branches[b->replies];
    float curiosity = EXPLORATION * sqrtf(sqrtf((float)b->visits)), highest = -3;
    int pick = 0;
    for (int i = 0; i < b->count; i++) {
        float promise = replies[i].proved ? -2 : worth(&replies[i]) + curiosity * replies[i].doubt;
        pick = promise > highest ? i : pick;
        highest = promise > highest ? promise : highest;
    }
    return &replies[pick];
}

bool grow_tree(Searcher *s) {
    Branch *path[82], *b = path[0] = s->branches;
    if (b->proved || s->used + 81 > s->room) return false;
    Position p = s->root;
    int depth = 0;
    while (b->replies) {
        b = path[++depth] = next_to_visit(s, b);
        for (int line = 0; line < 3; line++) __builtin_prefetch((char *)&s->branches[b->replies] + 64 * line);
        play(&p, PARTS[b->move].board, PARTS[b->move].cell);
    }
    expand_leaf(s, b, &p);
    for (bool changed = true; depth >= 0; depth--) {
        b = path[depth];
        changed = changed && back_up(s, b);
        float visits = (float)++b->visits;
        b->doubt = 1 / sqrtf(visits);
        b->mean += (b->minimax - b->mean) / (visits + PRIOR_VISITS);
    }
    return true;
}

const Branch *best_reply(const Searcher *s, const Branch *b) {
    const Branch *replies = &s->branches[b->replies], *best = replies;
    float highest = -100;
    for (const Branch *reply = replies; reply < replies + b->count; reply++) {
        /* The win that was easiest to prove is about the shortest, and the loss that was hardest is the best chance. */
        float rank = reply->proved == WON  ? 50 - rough_log((float)reply->visits)
                   : reply->proved == LOST ? rough_log((float)reply->visits) - 50 : worth(reply);
        if (rank > highest) highest = rank, best = reply;
    }
    return best;
}

void plant(Searcher *s, const Position *p) {
    s->root = *p;
    s->used = 1;
    s->evaluations = 0;
    s->branches[0] = (Branch){.visits = 1};
    expand_leaf(s, s->branches, p);
    back_up(s, s->branches);
}

static bool same_position(const Position *a, const Position *b) {
    return !memcmp(a->marks, b->marks, sizeof a->marks) && a->allowed == b->allowed && a->turn == b->turn && a->rules == b->rules;
}

static const Branch *branch_to(const Searcher *s, const Branch *b, const Position *at, const Position *wanted, int plies) {
    if (same_position(at, wanted)) return b;
    const Branch *found = NULL;
    for (int i = 0; plies && !found && i < b->count; i++) {
        const Branch *reply = &s->branches[b->replies + i];
        Position after = *at;
        play(&after, PARTS[reply->move].board, PARTS[reply->move].cell);
        found = branch_to(s, reply, &after, wanted, plies - 1);
    }
    return found;
}

void replant(Searcher *s, const Position *p) {
    const Branch *kept = s->used ? branch_to(s, s->branches, &s->root, p, 2) : NULL;
    if (!kept || !kept->replies) return plant(s, p);
    s->root = *p;
    s->evaluations = 0;
    if (kept == s->branches) return;
    Branch *copies = s->spare;
    copies[0] = *kept;
    s->used = 1;
    for (Branch *b = copies; b < copies + s->used; b++) {
        if (!b->replies) continue;
        memcpy(copies + s->used, s->branches + b->replies, b->count * sizeof *b);
        b->replies = s->used;
        s->used += b->count;
    }
    s->spare = s->branches;
    s->branches = copies;
}

/* Root moves are the branches from 1 on. */
static void bar_move(Searcher *s, int barred) {
    for (int i = 1; i <= s->branches->count; i++)
        if (s->branches[i].move == barred) s->branches[i] = s->branches[s->branches->count--];
    s->branches->proved = UNPROVED;
    back_up(s, s->branches);
}

Finding search_by_network(Searcher *s, const Position *p, int barred, Limits limits) {
    double deadline = deadline_of(limits);
    if (barred == NO_MOVE) replant(s, p);
    else plant(s, p), bar_move(s, barred);
    for (unsigned step = 1; s->evaluations < limits.work && grow_tree(s); step++)
        if (step % 32 == 0 && must_stop(limits, deadline)) break;

    const Branch *root = s->branches;
    Finding found = {(p->turn ? -1 : 1) * worth(best_reply(s, root)), s->evaluations};
    if (root->proved) found.result = root->proved == DRAWN ? DRAW : X_WINS + (p->turn ^ (root->proved == WON));
    for (const Branch *b = root; b->replies;) found.line[found.plies++] = (b = best_reply(s, b))->move;
    if (barred != NO_MOVE) s->used = 0;
    return found;
}
