/* The Python face of the kernel; _kernel.pyi describes it. Every function lets other threads run while it works. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "columns.h"
#include "engine.h"

static Bytes bytes_of(const Py_buffer *view) { return (Bytes){view->buf, (size_t)view->len}; }

/* Turn buffers into a tuple of bytes, and free them. */
static PyObject *finish(Buffer *buffers, int count, bool failed) {
    for (int i = 0; i < count; i++) failed |= buffers[i].failed;
    PyObject *tuple = failed ? PyErr_NoMemory() : PyTuple_New(count);
    for (int i = 0; i < count; i++) {
        PyObject *item = tuple ? PyBytes_FromStringAndSize((const char *)buffers[i].data, (Py_ssize_t)buffers[i].size) : NULL;
        if (item) PyTuple_SetItem(tuple, i, item);
        else Py_CLEAR(tuple);
        free(buffers[i].data);
    }
    return tuple;
}

static PyObject *refuse(const char *why) { return PyErr_SetString(PyExc_ValueError, why), NULL; }

static int read_settings(PyObject *tuple, void *into) {
    int tagged, columns, report_errors, force, rules, first, notation;
    const char *notations, *tags;
    Py_ssize_t notations_size, tags_size;
    if (!PyArg_ParseTuple(tuple, "ppppipiy#y#", &tagged, &columns, &report_errors, &force, &rules, &first, &notation,
                          &notations, &notations_size, &tags, &tags_size))
        return 0;
    *(Settings *)into = (Settings){tagged, columns, report_errors, force, rules & 255, first, notation,
                                   {(const uint8_t *)notations, (size_t)notations_size},
                                   {(const uint8_t *)tags, (size_t)tags_size}};
    return 1;
}

static PyObject *py_scan(PyObject *self, PyObject *args) {
    Settings settings;
    Py_buffer text;
    Buffer out[COLUMNS] = {{0}};
    int lines = -1;
    if (!PyArg_ParseTuple(args, "O&y*", read_settings, &settings, &text)) return NULL;
    Py_BEGIN_ALLOW_THREADS
    if (text.len <= 1 << 28) lines = scan(bytes_of(&text), &settings, out);
    Py_END_ALLOW_THREADS
    PyBuffer_Release(&text);
    PyObject *columns = finish(out, COLUMNS, lines < 0);
    return columns ? Py_BuildValue("iN", lines, columns) : NULL;
}

static PyObject *py_next_cut(PyObject *self, PyObject *args) {
    Settings settings;
    Py_buffer text;
    Py_ssize_t from;
    if (!PyArg_ParseTuple(args, "O&y*n", read_settings, &settings, &text, &from)) return NULL;
    size_t cut = next_cut(bytes_of(&text), (size_t)from, &settings);
    PyBuffer_Release(&text);
    return PyLong_FromSize_t(cut);
}

static PyObject *py_referee(PyObject *self, PyObject *args) {
    const uint8_t *moves, *ends, *rules, *first, *claims;
    Py_ssize_t size, ends_size, games, first_size, claims_size;
    if (!PyArg_ParseTuple(args, "y#y#y#y#y#", &moves, &size, &ends, &ends_size, &rules, &games, &first, &first_size,
                          &claims, &claims_size))
        return NULL;
    if (ends_size != 4 * (games + 1) || first_size != games || claims_size != games) return refuse("columns differ in length");
    Buffer out[COLUMNS] = {{0}};
    Py_BEGIN_ALLOW_THREADS
    start_columns(out);
    for (Py_ssize_t game = 0; game < games; game++) {
        int32_t range[2];
        uint8_t events[81];
        memcpy(range, ends + 4 * game, 8);
        bool valid = range[0] >= 0 && range[0] <= range[1] && range[1] <= size && range[1] - range[0] <= 81 &&
                     !(rules[game] & RECURSIVE) && first[game] < 2 && claims[game] <= DRAW;
        if (valid) {
            Replay r = replay(moves + range[0], range[1] - range[0], rules[game], first[game], events);
            valid = !r.fault && r.plies == r.stop && !(claims[game] && r.end.result && claims[game] != r.end.result);
            if (valid) add_game(out, moves + range[0], events, &r, first[game], claims[game], 0, true);
        }
        put8(&out[ASIDE], valid);
    }
    Py_END_ALLOW_THREADS
    return finish(out, COLUMNS, false);
}

static PyObject *py_write(PyObject *self, PyObject *args) {
    PyObject *list, *result = NULL;
    const uint8_t *skip, *spellings, *notation;
    Py_ssize_t games, spellings_size, notation_size;
    int tagged, held = 0;
    Py_buffer views[ASIDE];
    Bytes columns[ASIDE];
    if (!PyArg_ParseTuple(args, "O!y#y#y#p", &PyTuple_Type, &list, &skip, &games, &spellings, &spellings_size, &notation,
                          &notation_size, &tagged))
        return NULL;
    for (PyObject *item; held < ASIDE && (item = PyTuple_GetItem(list, held)); held++) {
        if (PyObject_GetBuffer(item, &views[held], PyBUF_SIMPLE)) break;
        columns[held] = bytes_of(&views[held]);
    }
    if (held == ASIDE) {
        Buffer out[2] = {{0}};
        bool fits;
        Py_BEGIN_ALLOW_THREADS
        fits = write_games(columns, (Bytes){skip, (size_t)games}, (Bytes){spellings, (size_t)spellings_size},
                           (Bytes){notation, (size_t)notation_size}, tagged, &out[0], &out[1]);
        Py_END_ALLOW_THREADS
        result = finish(out, 2, false);
        if (result && !fits) {
            Py_DECREF(result);
            result = refuse("columns do not fit together");
        }
    }
    while (held) PyBuffer_Release(&views[--held]);
    return result;
}

static PyObject *py_occasions(PyObject *self, PyObject *args) {
    const uint8_t *squares, *ends, *first;
    Py_ssize_t size, ends_size, games;
    int rules;
    if (!PyArg_ParseTuple(args, "y#y#y#i", &squares, &size, &ends, &ends_size, &first, &games, &rules)) return NULL;
    if (ends_size != 4 * (games + 1)) return refuse("columns differ in length");
    Buffer out = {0};
    Py_BEGIN_ALLOW_THREADS
    for (Py_ssize_t game = 0; game < games; game++) {
        int32_t range[2];
        uint16_t own[81];
        Occasion seen[ADVICE_KINDS];
        memcpy(range, ends + 4 * game, 8);
        bool fits = range[0] >= 0 && range[0] <= range[1] && range[1] <= size / 2 && range[1] - range[0] <= 81;
        int plies = fits ? range[1] - range[0] : 0;
        if (plies) memcpy(own, squares + 2 * (size_t)range[0], 2 * (size_t)plies);
        find_occasions(own, plies, rules & 127, first[game] & 1, seen);
        put(&out, seen, sizeof seen);
    }
    Py_END_ALLOW_THREADS
    return finish(&out, 1, false);
}

/* 22 uint16 (the marks by side and board, the boards won by each, decided, closed), rules, turn and target node. */
static int read_position(PyObject *tuple, void *into) {
    const uint8_t *masks;
    Py_ssize_t size;
    int rules, turn, target;
    uint16_t words[22];
    if (!PyArg_ParseTuple(tuple, "y#ipi", &masks, &size, &rules, &turn, &target)) return 0;
    if (size != sizeof words || rules & ~127 || target < 0 || target > 9) return refuse("not a position"), 0;
    memcpy(words, masks, sizeof words);
    Position p = empty_position(rules, turn);
    for (int i = 0; i < 18; i++) p.marks[i / 9][i % 9] = words[i] & FULL;
    p.won[0] = words[18] & FULL, p.won[1] = words[19] & FULL, p.decided = words[20] & FULL, p.closed = words[21] & FULL;
    p.result = (uint8_t)result_of(&p), p.free = !target;
    p.allowed = p.result ? 0 : (target ? 1 << (target - 1) : FULL) & ~p.closed;
    *(Position *)into = p;
    return 1;
}

static PyObject *py_solve(PyObject *self, PyObject *args) {
    Position p;
    Py_buffer table, stop;
    unsigned long long nodes;
    double seconds;
    Solution found = {0};
    if (!PyArg_ParseTuple(args, "O&w*Kdy*", read_position, &p, &table, &nodes, &seconds, &stop)) return NULL;
    size_t entries = (size_t)table.len / 8;
    bool fits = entries >= 64 && !(entries & (entries - 1)) && !((uintptr_t)table.buf & 7) && stop.len;
    Py_BEGIN_ALLOW_THREADS
    if (fits) found = solve(&p, table.buf, entries, nodes, seconds, stop.buf);
    Py_END_ALLOW_THREADS
    PyBuffer_Release(&table), PyBuffer_Release(&stop);
    if (!fits) return refuse("the table's size must be a power of two");
    return Py_BuildValue("iiK", found.result, found.best, (unsigned long long)found.nodes);
}

static PyObject *py_estimate(PyObject *self, PyObject *args) {
    Position p;
    int simulations;
    double seconds;
    unsigned long long seed;
    Estimate found;
    if (!PyArg_ParseTuple(args, "O&idK", read_position, &p, &simulations, &seconds, &seed)) return NULL;
    if (p.result) return refuse("the game is over");
    Py_BEGIN_ALLOW_THREADS
    found = estimate(&p, simulations, seconds, seed);
    Py_END_ALLOW_THREADS
    return found.best < 0 ? PyErr_NoMemory() : Py_BuildValue("idi", found.best, found.value, found.simulations);
}

static PyObject *py_self_play(PyObject *self, PyObject *args) {
    int rules, simulations[2], plies;
    unsigned long long seed, game;
    uint8_t moves[81];
    if (!PyArg_ParseTuple(args, "iiiKK", &rules, &simulations[0], &simulations[1], &seed, &game)) return NULL;
    /* A random game is over sooner than the interpreter could be handed to another thread and back. */
    PyThreadState *thread = simulations[0] || simulations[1] ? PyEval_SaveThread() : NULL;
    plies = self_play(rules & 127, simulations, seed * 0xD1342543DE82EF95u + game, moves);
    if (thread) PyEval_RestoreThread(thread);
    return plies < 0 ? PyErr_NoMemory() : PyBytes_FromStringAndSize((const char *)moves, plies);
}

static PyObject *py_keep_memory(PyObject *self, PyObject *nothing) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 16 << 20), mallopt(M_TRIM_THRESHOLD, 64 << 20), mallopt(M_TOP_PAD, 16 << 20);
#endif
    Py_RETURN_NONE;
}

static PyMethodDef methods[] = {
    {"scan", py_scan, METH_VARARGS, NULL},         {"next_cut", py_next_cut, METH_VARARGS, NULL},
    {"referee", py_referee, METH_VARARGS, NULL},   {"write", py_write, METH_VARARGS, NULL},
    {"solve", py_solve, METH_VARARGS, NULL},       {"estimate", py_estimate, METH_VARARGS, NULL},
    {"self_play", py_self_play, METH_VARARGS, NULL}, {"occasions", py_occasions, METH_VARARGS, NULL},
    {"keep_memory", py_keep_memory, METH_NOARGS, NULL}, {NULL, NULL, 0, NULL}};

static struct PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "_kernel", .m_size = -1, .m_methods = methods};

PyMODINIT_FUNC PyInit__kernel(void) {
    init_rules();
    init_solver();
    return PyModule_Create(&module);
}
