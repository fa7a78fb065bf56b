#define TILES ((SIDE + TILE - 1) / TILE)
#define PAIRS (TILES * (TILES + 1L) / 2)

// Copies the tile at (top, left) to local memory, or fills it with the transpose of what is there.
INLINE void move_tile(const io_t* io, __local pair_t* tile, index_t top, index_t left,
                      count_t block, bool back) {
  for (uint work = get_local_id(0); work < TILE * TILE * DEPTH; work += GROUP_SIZE) {
    const int line = work % DEPTH, column = work / DEPTH % TILE, row = work / DEPTH / TILE;
    if (top + row >= SIDE || left + column >= SIDE || block * DEPTH + line >= LINES) continue;
    const index_t at = locate(io, block, line).load + ((top + row) * SIDE + left + column) * STRIDE;
    if (back) {
      store(io, at, tile[(column * (TILE + 1) + row) * DEPTH + line]);
    } else {
      tile[(row * (TILE + 1) + column) * DEPTH + line] = load(io, at);
    }
  }
}

// Each group swaps a tile with its mirror image. Pairs are counted along wrapped diagonals.
INLINE void transpose(const io_t* io, __local pair_t* first, count_t group) {
  __local pair_t* second = first + TILE * (TILE + 1) * DEPTH;
  const count_t pair = group % PAIRS, block = group / PAIRS;
  const index_t top = pair % TILES * TILE, left = (pair + pair / TILES) % TILES * TILE;

  move_tile(io, first, top, left, block, false);
  if (top != left) move_tile(io, second, left, top, block, false);
  if (GROUP_SIZE > 1) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  move_tile(io, first, left, top, block, true);
  if (top != left) move_tile(io, second, top, left, block, true);
}
