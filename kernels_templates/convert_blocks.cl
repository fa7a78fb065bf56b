// Transposes for a work-item that is a whole group, as on a CPU. The input lies along x and the
// output along y. At each (x, y) are DEPTH elements, which lie together on both sides.
//
// The tile is in the output's order. Its runs in memory are too short and too far apart for the
// hardware to foresee, so each loop fetches a run that is ahead of its own.
#define AHEAD 8
#define AHEAD_OUT 4
#define TILES_X CEIL_DIV(LENGTH_X, TILE_X)
#define TILES_Y CEIL_DIV(LENGTH_Y, TILE_Y)
#define PIECES ((count_t)LOOPS * TILES_X * TILES_Y)

#if BLOCK > 1
typedef struct __attribute__((packed)) { bits_t v; } tile_bits_t;

#if BLOCK_X == BLOCK_Y
// Turns a square in registers. Each round zips its upper half with its lower.
INLINE void load_block(const io_t* io, __local in_t* tile, index_t from) {
  bits_t rows[BLOCK], zipped[BLOCK];
  UNROLL for (int n = 0; n < BLOCK; ++n)
    rows[n] = as_bits(load_vector(io, from + in_point(0, 0, n), false));
  UNROLL for (int done = 1; done < BLOCK; done *= 2) {
    UNROLL for (int n = 0; n < BLOCK / 2; ++n) {
      const bits_t upper = rows[n], lower = rows[n + BLOCK / 2];
      bits_t first = 0, second = 0;
      first.even = upper.lo, first.odd = lower.lo;
      second.even = upper.hi, second.odd = lower.hi;
      zipped[2 * n] = first, zipped[2 * n + 1] = second;
    }
    UNROLL for (int n = 0; n < BLOCK; ++n) rows[n] = zipped[n];
  }
  UNROLL for (int n = 0; n < BLOCK; ++n) ((__local tile_bits_t*)(tile + n * PITCH))->v = rows[n];
}
#else
// Along its short side, a narrow block such as one of colours is packed: in memory or in the tile.
INLINE void load_block(const io_t* io, __local in_t* tile, index_t from) {
  enum { VECTORS = BLOCK_X * BLOCK_Y / BLOCK };
  union { bits_t vectors[VECTORS]; in_t elements[VECTORS * BLOCK]; } rows, columns;
  UNROLL for (int n = 0; n < VECTORS; ++n)
    rows.vectors[n] = as_bits(load_vector(io, from + (BLOCK_X < BLOCK ? n * BLOCK : in_point(0, 0, n)), false));
  UNROLL for (int n = 0; n < VECTORS * BLOCK; ++n)
    columns.elements[n] = rows.elements[n % BLOCK_Y * BLOCK_X + n / BLOCK_Y];
  UNROLL for (int n = 0; n < VECTORS; ++n)
    ((__local tile_bits_t*)(tile + n * (BLOCK_Y < BLOCK ? BLOCK : PITCH)))->v = columns.vectors[n];
}
#endif

// The last block of a side overlaps the one before it.
INLINE void load_blocks(const io_t* io, __local in_t* tile, index_t from, uint columns, uint rows) {
  for (uint top = 0; top < rows; top += BLOCK_Y) {
    for (uint left = 0; left < columns; left += BLOCK_X) {
      // As much as the block reads, but row by row, which memory serves faster.
      UNROLL for (uint k = 0; BLOCK_X == BLOCK_Y && k < BLOCK * BLOCK; k += IN_LINE) {
        const uint n = left * BLOCK + k;
        fetch_input(io, from + in_point(0, n % TILE_X, top + AHEAD + n / TILE_X));
      }
      const uint x = min(left, columns - BLOCK_X), y = min(top, rows - BLOCK_Y);
      load_block(io, tile + x * PITCH + y, from + in_point(0, x, y));
    }
  }
}
#endif

INLINE void load_tile(const io_t* io, __local in_t* tile, index_t from, uint columns, uint rows) {
#if BLOCK > 1
  if (columns >= BLOCK_X && rows >= BLOCK_Y) {
    load_blocks(io, tile, from, columns, rows);
    return;
  }
#endif
  for (uint y = 0; y < rows; ++y) {
    for (uint x = 0; x < columns; ++x) {
      if (TILE_X * DEPTH > IN_LINE && x % CEIL_DIV(IN_LINE, DEPTH + 1) == 0)
        fetch_input(io, from + in_point(0, x, y + AHEAD));
      for (uint z = 0; z < DEPTH; ++z)
        tile[x * PITCH + y * DEPTH + z] = load(io, from + in_point(z, x, y));
    }
  }
}

typedef struct __attribute__((packed)) { unconverted_t v; } tile_vector_t;

// Stores a packed run a cache line at a time. The last line overlaps the one before it.
INLINE void store_run(const io_t* io, __local const in_t* run, index_t to, uint length,
                      index_t ahead) {
  for (uint first = 0; first < length; first += OUT_LINE) {
    fetch_output(io, to + ahead + first);
    const uint start = min(first, length - OUT_LINE);
    UNROLL for (uint k = 0; k < OUT_LINE; k += OUT_WIDTH) {
      const unconverted_t v = ((__local const tile_vector_t*)(run + start + k))->v;
      store_vector(io, to + start + k, false, convert_vector(io, v));
    }
  }
}

INLINE void store_tile(const io_t* io, __local in_t* tile, index_t to, uint columns, uint rows) {
  const uint length = rows * DEPTH;
  if (HAS_RUNS && length == PITCH && out_point(0, 1, 0) == PITCH && columns * length >= OUT_LINE) {
    store_run(io, tile, to, columns * length, AHEAD * OUT_LINE);
  } else if (HAS_RUNS && length >= OUT_LINE) {
    for (uint x = 0; x < columns; ++x)
      store_run(io, tile + x * PITCH, to + out_point(0, x, 0), length, out_point(0, AHEAD_OUT, 0));
  } else {
    for (uint x = 0; x < columns; ++x) {
      for (uint n = 0; n < length; ++n)
        store(io, to + out_point(n % DEPTH, x, n / DEPTH), convert(io, tile[x * PITCH + n]));
    }
  }
}

INLINE void convert_piece(const io_t* io, __local in_t* tile, count_t piece) {
  const count_t y = piece % TILES_Y * TILE_Y, x = piece / TILES_Y % TILES_X * TILE_X;
  const count_t loop = piece / TILES_Y / TILES_X;
  const uint columns =
      LENGTH_X % TILE_X == 0 || x + TILE_X <= LENGTH_X ? TILE_X : LENGTH_X % TILE_X;
  const uint rows = LENGTH_Y % TILE_Y == 0 || y + TILE_Y <= LENGTH_Y ? TILE_Y : LENGTH_Y % TILE_Y;
  load_tile(io, tile, in_loop(io, loop) + in_point(0, x, y), columns, rows);
  store_tile(io, tile, out_loop(io, loop) + out_point(0, x, y), columns, rows);
}
