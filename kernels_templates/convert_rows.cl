#define CHUNKS CEIL_DIV(LENGTH, WIDTH * TEAM * BATCH)
#define PIECES CEIL_DIV((count_t)LOOPS * CHUNKS, GROUP_SIZE / TEAM)

// Converts BATCH of a row's `count` vectors, TEAM apart. All are loaded before any is stored, so
// that their loads overlap.
INLINE void convert_vectors(const io_t* io, index_t from, index_t to, count_t first,
                            count_t count) {
  loaded_t loaded[BATCH];
  if (input_is_aligned(io, from)) {
    UNROLL for (int k = 0; k < BATCH; ++k) {
      const count_t n = first + k * TEAM;
      if (n < count) loaded[k] = load_vector(io, from + in_element(io, n * WIDTH), true);
    }
  } else {
    UNROLL for (int k = 0; k < BATCH; ++k) {
      const count_t n = first + k * TEAM;
      if (n < count) loaded[k] = load_vector(io, from + in_element(io, n * WIDTH), false);
    }
  }
  const bool aligned = output_is_aligned(io, to);
  UNROLL for (int k = 0; k < BATCH; ++k) {
    const count_t n = first + k * TEAM;
    if (n < count)
      store_vector(io, to + out_element(io, n * WIDTH), aligned, convert_vector(io, loaded[k]));
  }
}

// A team of work-items takes a chunk of a row. The row's vectors begin where its output reaches a
// boundary; the team of the first chunk also takes the elements before and after them.
INLINE void convert_chunk(const io_t* io, count_t row, count_t chunk, uint item) {
  const index_t from = in_loop(io, row), to = out_loop(io, row);
  const count_t gap = -((size_t)(io->out + to) / sizeof *io->out) % BOUNDARY;
  const count_t head = min(gap, (count_t)LENGTH);
  const count_t vectors = (LENGTH - head) / WIDTH;
  convert_vectors(io, from + head, to + head, chunk * (TEAM * BATCH) + item, vectors);
  if (WIDTH == 1 || chunk > 0) return;
  for (uint k = item; k < LENGTH - vectors * WIDTH; k += TEAM) {
    const index_t n = k < head ? k : k + vectors * WIDTH;
    store(io, to + n, convert(io, load(io, from + n)));
  }
}

INLINE void convert_piece(const io_t* io, count_t piece) {
  const uint item = get_local_id(0) % GROUP_SIZE;
  const count_t team = piece * (GROUP_SIZE / TEAM) + item / TEAM;
  const count_t row = IS_ONE_ROW ? 0 : team / CHUNKS;
  if (row < LOOPS) convert_chunk(io, row, team - row * CHUNKS, item % TEAM);
}
