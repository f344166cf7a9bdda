/* This file splits ordinary rows of CSV, with one game per row, into their cells.

   It is a fast path. It stops at the first row that is in any way unusual, and Python's reader goes on from there. */
#include "tokeniser.h"

/* The buffers that `uttt_find_csv_rows` fills. */
enum { OUT_ROWS, OUT_CELLS };

/* Set `cell` to the cell at `at`, without its quotes and surrounding spaces, and return where the cell ends. Returns
   NULL for a quoted cell that contains another quote, or that does not close on this line. */
static inline const uint8_t *read_csv_cell(const uint8_t *at, const uint8_t *end, int delimiter, Bytes *cell) {
    enum { SHORT_CELL_SIZE = 16 }; /* for a shorter cell, a plain loop is faster than a call to memchr */
    while (at < end && *at == ' ') at++;
    const uint8_t *content_start = at, *content_end;
    if (at < end && *at == '"') {
        content_start++;
        content_end = find_byte(content_start, end, '"');
        at = content_end + 1;
        if (content_end == end || (at < end && *at != delimiter)) return NULL;
    } else {
        while (at < end && *at != delimiter && at - content_start < SHORT_CELL_SIZE) at++;
        if (at - content_start >= SHORT_CELL_SIZE) at = find_byte(at, end, delimiter);
        content_end = at;
    }
    *cell = trim_spaces(bytes_between(content_start, content_end));
    return at;
}

/* Split a row into `cells`, and return whether it is ordinary.

   An ordinary row has `width` cells, perhaps followed by empty ones. Its moves cell starts as moves do, and is not a
   repeat of the heading. If there are other columns, at least one of them is filled too. */
static bool read_csv_row(Bytes row, int delimiter, int width, int moves_column, Bytes moves_heading, Bytes *cells) {
    const uint8_t *at = row.data, *const end = at + row.size;
    int filled_cells = 0;
    for (int column = 0; column < width; column++) {
        at = read_csv_cell(at, end, delimiter, &cells[column]);
        if (!at || (at == end && column + 1 < width)) return false;
        at += at < end; /* past the delimiter */
        filled_cells += cells[column].size > 0;
    }
    while (at < end && *at == delimiter) at++;
    const Bytes moves = cells[moves_column];
    if (at < end || !moves.size || (filled_cells == 1 && width > 1)) return false;
    if (moves.size == moves_heading.size && !memcmp(moves.data, moves_heading.data, moves.size)) return false;
    return is_letter(*moves.data) || is_digit(*moves.data) || *moves.data == '[' || *moves.data == '(';
}

/* Find up to `max_rows` ordinary rows at the start of `text`, each on one complete line. `out` gets a Bytes for each
   row, and `width` Bytes for the cells of each row. */
EXPORT void uttt_find_csv_rows(const uint8_t *text, size_t size, int delimiter, int width, int moves_column,
                           const char *moves_heading, size_t max_rows, Buffer out[2]) {
    const uint8_t *const end = text + size;
    const Bytes heading = {(const uint8_t *)moves_heading, strlen(moves_heading)};
    for (const uint8_t *at = text; max_rows--;) {
        const uint8_t *line_end = find_byte(at, end, '\n');
        if (line_end >= end) return;
        const Bytes row = bytes_between(at, line_end);
        Bytes *cells = reserve(&out[OUT_CELLS], (size_t)width * sizeof *cells);
        if (!cells || row.size > MAX_TOKENS || !read_csv_row(row, delimiter, width, moves_column, heading, cells))
            return;
        append(&out[OUT_ROWS], &row, sizeof row);
        out[OUT_CELLS].size += (size_t)width * sizeof *cells;
        at = line_end + 1;
    }
}
