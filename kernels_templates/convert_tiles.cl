// The input lies along x and the output along y. At each (x, y) are DEPTH elements, which lie
// together on both sides.
#define PITCH ((TILE_X | 1) * DEPTH)

typedef struct { in_t elements[IN_WIDTH]; } run_t;

// Shares out `count` pieces of work, BATCH to a work-item at once.
#define FOR_EACH(work, count)                                                 \
  for (uint first = 0; first < (count); first += GROUP_SIZE * BATCH)          \
    UNROLL for (uint k = 0, work = first + get_local_id(0) % GROUP_SIZE;      \
                k < BATCH; ++k, work += GROUP_SIZE)                           \
      if ((count) % (GROUP_SIZE * BATCH) == 0 || work < (count))

// Beyond the array's edge, loads repeat the edge: without a branch between them, they overlap.
INLINE void load_tile(const io_t* io, __local in_t* tile, index_t from, uint columns, uint rows) {
  if (IN_WIDTH > 1 && columns % IN_WIDTH == 0 && input_is_aligned(io, from)) {
    FOR_EACH(work, TILE_X / IN_WIDTH * TILE_Y) {
      const uint x = work * IN_WIDTH % TILE_X, y = work * IN_WIDTH / TILE_X;
      union { loaded_t vector; run_t run; } loaded;
      loaded.vector =
          load_vector(io, from + in_point(0, min(x, columns - IN_WIDTH), min(y, rows - 1)), true);
      *(__local run_t*)(tile + y * PITCH + x) = loaded.run;
    }
    return;
  }
  FOR_EACH(work, DEPTH * TILE_X * TILE_Y) {
    const uint z = work % DEPTH, x = work / DEPTH % TILE_X, y = work / DEPTH / TILE_X;
    tile[y * PITCH + x * DEPTH + z] =
        load(io, from + in_point(z, min(x, columns - 1), min(y, rows - 1)));
  }
}

INLINE void store_tile(const io_t* io, __local in_t* tile, index_t to, uint columns, uint rows) {
  if (OUT_WIDTH > 1 && rows % OUT_WIDTH == 0 && output_is_aligned(io, to)) {
    FOR_EACH(work, TILE_Y / OUT_WIDTH * TILE_X) {
      const uint y = work * OUT_WIDTH % TILE_Y, x = work * OUT_WIDTH / TILE_Y;
      union { unconverted_t vector; in_t elements[OUT_WIDTH]; } run;
      __local const in_t* column = tile + y * PITCH + x;
      UNROLL for (int n = 0; n < OUT_WIDTH; ++n) run.elements[n] = column[n * PITCH];
      const stored_t result = convert_vector(io, run.vector);
      if (x < columns && y < rows) store_vector(io, to + out_point(0, x, y), true, result);
    }
    return;
  }
  FOR_EACH(work, DEPTH * TILE_X * TILE_Y) {
    const uint z = work % DEPTH, y = work / DEPTH % TILE_Y, x = work / DEPTH / TILE_Y;
    const out_t result = convert(io, tile[y * PITCH + x * DEPTH + z]);
    if (x < columns && y < rows) store(io, to + out_point(z, x, y), result);
  }
}

// Tiles follow each other along y, so that those which write to one cache line run together.
INLINE void convert_piece(const io_t* io, __local in_t* tile, count_t piece) {
  const count_t y = piece % TILES_Y * TILE_Y, x = piece / TILES_Y % TILES_X * TILE_X;
  const count_t loop = piece / TILES_Y / TILES_X;
  const uint columns = LENGTH_X % TILE_X == 0 || x + TILE_X <= LENGTH_X ? TILE_X : LENGTH_X % TILE_X;
  const uint rows = LENGTH_Y % TILE_Y == 0 || y + TILE_Y <= LENGTH_Y ? TILE_Y : LENGTH_Y % TILE_Y;
  load_tile(io, tile, in_loop(loop) + in_point(0, x, y), columns, rows);
  barrier(CLK_LOCAL_MEM_FENCE);
  store_tile(io, tile, out_loop(loop) + out_point(0, x, y), columns, rows);
  if (SHARE > 1) barrier(CLK_LOCAL_MEM_FENCE);
}
