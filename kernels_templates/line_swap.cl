#define STRIPS ((COLUMNS + STRIP - 1) / STRIP)
// Elements of a row that one work-item carries, and rows that it reads before it writes any.
#define EACH ((STRIP * DEPTH + GROUP_SIZE - 1) / GROUP_SIZE)
#define AHEAD ((8 + EACH - 1) / EACH)

// Each group takes a strip of columns once round a cycle of rows.
INLINE void swap_lines(const io_t* io, count_t group) {
  const count_t block = group / STRIPS / CYCLES;
  const index_t left = group % STRIPS * STRIP, leader = io->leaders[group / STRIPS % CYCLES];

  index_t at[EACH];
  bool exists[EACH];
  pair_t carried[EACH];
  for (int e = 0; e < EACH; ++e) {
    const uint work = get_local_id(0) + e * GROUP_SIZE;
    const int line = work % DEPTH, column = work / DEPTH;
    exists[e] = column < STRIP && left + column < COLUMNS && block * DEPTH + line < LINES;
    at[e] = exists[e] ? locate(io, block, line).load + (left + column) * STRIDE : 0;
    if (exists[e]) carried[e] = load(io, at[e] + leader * COLUMNS * STRIDE);
  }

  index_t row = leader;
  do {
    index_t starts[AHEAD];
    pair_t displaced[AHEAD][EACH];
    int count = 0;
    UNROLL for (int i = 0; i < AHEAD; ++i) {
      if (i > 0 && row == leader) continue;
      row = (count_t)row * COLUMNS % (ROWS - 1);
      starts[i] = row * COLUMNS * STRIDE;
      count = i + 1;
      for (int e = 0; e < EACH; ++e) {
        if (exists[e]) displaced[i][e] = load(io, at[e] + starts[i]);
      }
    }
    UNROLL for (int i = 0; i < AHEAD; ++i) {
      for (int e = 0; e < EACH; ++e) {
        if (i >= count || !exists[e]) continue;
        store(io, at[e] + starts[i], carried[e]);
        carried[e] = displaced[i][e];
      }
    }
  } while (row != leader);
}
