// The input lies along x and the output along y. At each (x, y) are DEPTH elements, which lie
// together on both sides.
#define PITCH ((TILE_X | 1) * DEPTH)
#define TILES_X CEIL_DIV(LENGTH_X, TILE_X)
#define TILES_Y CEIL_DIV(LENGTH_Y, TILE_Y)
#define PIECES ((count_t)LOOPS * TILES_X * TILES_Y)

// Shares out `count` pieces of work, BATCH to a work-item at once.
#define FOR_EACH(work, count)                                                 \
  for (uint first = 0; first < (count); first += GROUP_SIZE * BATCH)          \
    UNROLL for (uint k = 0, work = first + get_local_id(0) % GROUP_SIZE;      \
                k < BATCH; ++k, work += GROUP_SIZE)                           \
      if ((count) % (GROUP_SIZE * BATCH) == 0 || work < (count))

// The elements of a row that come before its first vector.
#define HEAD(buffer, at, boundary) \
  (-((uint)((size_t)buffer / sizeof *buffer) + (uint)(at)) % boundary)

// Beyond the array's edge, loads repeat the edge: without a branch between them, they overlap.
INLINE void load_elements(const io_t* io, __local in_t* tile, index_t from, uint columns,
                          uint rows) {
  FOR_EACH(work, DEPTH * TILE_X * TILE_Y) {
    const uint z = work % DEPTH, x = work / DEPTH % TILE_X, y = work / DEPTH / TILE_X;
    tile[y * PITCH + x * DEPTH + z] =
        load(io, from + in_point(z, min(x, columns - 1), min(y, rows - 1)));
  }
}

// A row is a whole number of vectors long. If it begins between two, one vector's worth of elements
// lies at its ends.
INLINE void load_vectors(const io_t* io, __local in_t* tile, index_t from, uint columns,
                         uint rows) {
  FOR_EACH(work, IN_WIDTH * TILE_Y) {
    const uint n = work % IN_WIDTH, y = work / IN_WIDTH;
    const index_t row = from + in_point(0, 0, min(y, rows - 1));
    const uint head = HEAD(io->in, row, IN_WIDTH), x = n < head ? n : columns - IN_WIDTH + n;
    // Where the rows differ, loading what some do not need is cheaper than a branch.
    if (head > 0 || in_point(0, 0, 1) % IN_WIDTH != 0) tile[y * PITCH + x] = load(io, row + x);
  }
  FOR_EACH(work, TILE_X / IN_WIDTH * TILE_Y) {
    const uint y = work * IN_WIDTH / TILE_X;
    const index_t row = from + in_point(0, 0, min(y, rows - 1));
    const uint head = HEAD(io->in, row, IN_WIDTH);
    const uint last = (columns - head - IN_WIDTH) & -IN_WIDTH;
    const uint x = head + min(work * IN_WIDTH % TILE_X, last);
    union { loaded_t vector; in_t elements[IN_WIDTH]; } loaded;
    loaded.vector = load_vector(io, row + x, true);
    UNROLL for (int n = 0; n < IN_WIDTH; ++n) tile[y * PITCH + x + n] = loaded.elements[n];
  }
}

INLINE void store_elements(const io_t* io, __local in_t* tile, index_t to, uint columns,
                           uint rows) {
  FOR_EACH(work, DEPTH * TILE_X * TILE_Y) {
    const uint z = work % DEPTH, y = work / DEPTH % TILE_Y, x = work / DEPTH / TILE_Y;
    const in_t element = tile[y * PITCH + x * DEPTH + z];
    if (x < columns && y < rows) store(io, to + out_point(z, x, y), convert(io, element));
  }
}

INLINE void store_vectors(const io_t* io, __local in_t* tile, index_t to, uint columns, uint rows) {
  FOR_EACH(work, TILE_Y / OUT_WIDTH * TILE_X) {
    const uint x = work * OUT_WIDTH / TILE_Y;
    const index_t column = to + out_point(0, min(x, columns - 1), 0);
    const uint y = HEAD(io->out, column, OUT_WIDTH) + work * OUT_WIDTH % TILE_Y;
    if (x >= columns || y + OUT_WIDTH > rows) continue;
    __local const in_t* top = tile + y * PITCH + x;
    union { unconverted_t vector; in_t elements[OUT_WIDTH]; } gathered;
    UNROLL for (int n = 0; n < OUT_WIDTH; ++n) gathered.elements[n] = top[n * PITCH];
    store_vector(io, column + y, true, convert_vector(io, gathered.vector));
  }
  FOR_EACH(work, OUT_WIDTH * TILE_X) {
    const uint n = work % OUT_WIDTH, x = work / OUT_WIDTH;
    const index_t column = to + out_point(0, min(x, columns - 1), 0);
    const uint head = HEAD(io->out, column, OUT_WIDTH), y = n < head ? n : rows - OUT_WIDTH + n;
    if (x < columns && head > 0) store(io, column + y, convert(io, tile[y * PITCH + x]));
  }
}

// Tiles follow each other along y, so that those which write to one cache line run together.
INLINE void convert_piece(const io_t* io, __local in_t* tile, count_t piece) {
  const count_t y = piece % TILES_Y * TILE_Y, x = piece / TILES_Y % TILES_X * TILE_X;
  const count_t loop = piece / TILES_Y / TILES_X;
  const uint columns =
      LENGTH_X % TILE_X == 0 || x + TILE_X <= LENGTH_X ? TILE_X : LENGTH_X % TILE_X;
  const uint rows = LENGTH_Y % TILE_Y == 0 || y + TILE_Y <= LENGTH_Y ? TILE_Y : LENGTH_Y % TILE_Y;
  const index_t from = in_loop(io, loop) + in_point(0, x, y), to = out_loop(io, loop) + out_point(0, x, y);

  // Two planes may be out of step, so that no element begins a vector in both.
  if (IN_WIDTH > 1 && columns > IN_WIDTH && columns % IN_WIDTH == 0 &&
      input_is_aligned(io, from + HEAD(io->in, from, IN_WIDTH))) {
    load_vectors(io, tile, from, columns, rows);
  } else {
    load_elements(io, tile, from, columns, rows);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (OUT_WIDTH > 1 && rows % OUT_WIDTH == 0 &&
      output_is_aligned(io, to + HEAD(io->out, to, OUT_WIDTH))) {
    store_vectors(io, tile, to, columns, rows);
  } else {
    store_elements(io, tile, to, columns, rows);
  }
}
