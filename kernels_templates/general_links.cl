// A chain of links ties a value to at most two scalars in memory, by a 2 x 2 matrix: a store writes
// v.x * x + v.y * y, and a load takes its dot products with x and y.
typedef struct {
  // The position of each scalar, and whether it has none: it then loads as 0, and is not stored.
  long2 n, is_absent;
  pair_t x, y;
} tie_t;

INLINE void weigh(tie_t* tie, pair_t factors) { tie->x *= factors, tie->y *= factors; }

INLINE void weigh_where(tie_t* tie, long2 test, real_t factor) {
  weigh(tie, (pair_t)(test.x ? factor : 1, test.y ? factor : 1));
}

INLINE void turn(tie_t* tie, pair_t w, bool stores) {
  if (!stores) w.y = -w.y;
  tie->x = cmul(tie->x, w), tie->y = cmul(tie->y, w);
}

INLINE void drop(tie_t* tie) { tie->is_absent = (long2)(-1); }

INLINE long wrapped(long n, long period) { return n < 0 ? n + period : n >= period ? n - period : n; }

INLINE void fold(tie_t* tie, long length, long period, bool stores) {
  const long n = tie->n.x;
  if (n == 0 || 2 * n == length) {
    weigh(tie, (pair_t)(1, 0));
  } else if (2 * n > length) {
    // Where the butterflies see both a position and its mirror image, only the lower one counts.
    if (period == 1 || (stores && n % (period % 2 == 0 ? period / 2 : period) == 0)) drop(tie);
    weigh(tie, (pair_t)(1, -1));
    tie->n = (long2)(length - n);
  } else if (!stores && period == 1) {
    weigh(tie, (pair_t)(2));
  }
}

// Follows a position through a side's links, which generator/model/links.hpp describes.
INLINE void trace(const io_t* io, __constant side_t* side, long position, bool stores, tie_t* tie) {
  tie->n = (long2)(position), tie->is_absent = (long2)(0);
  tie->x = (pair_t)(1, 0), tie->y = (pair_t)(0, 1);
  bool has_two_reals = false;
  NO_UNROLL for (int i = 0; i < side->link_count && !(tie->is_absent.x & tie->is_absent.y); ++i) {
    __constant link_t* link = side->links + i;
    __constant long* field = link->field;
    const long n = tie->n.x, length = field[0];
    switch (link->kind) {
      case SCALE: weigh(tie, io->tables[link->table + io->inverse]); break;
      case PAD: tie->is_absent |= tie->n >= length; break;
      case CHIRP: turn(tie, root(io, &link->roots, (ulong)n * n % (2 * field[1])), stores); break;
      case ROTATE: turn(tie, root(io, &link->roots, (field[1] * n + field[2]) % field[3]), stores); break;
      case FOLD: fold(tie, length, field[1], stores); break;
      case EVEN_ODD: tie->n = (long2)(2 * n < length ? 2 * n : 2 * length - 1 - 2 * n); break;
      case HALF_COMPLEX:
      case PAIR:
        has_two_reals = true;
        tie->n = link->kind == PAIR ? (long2)(2 * n, length - 1 - 2 * n) : (long2)(n, length - n);
        if (tie->n.y == length || (stores && tie->n.y == tie->n.x)) tie->is_absent.y = -1;
        if (stores) weigh(tie, (pair_t)(1, -1));
        break;
      case EXTEND:
        if (!field[1]) {
          tie->n = (long2)(n < length ? n : 2 * length - 2 - n);
        } else {
          if (n == 0 || n == length + 1) drop(tie);
          if (n > length) weigh(tie, (pair_t)(-1));
          tie->n = (long2)(n <= length ? n - 1 : 2 * length + 1 - n);
        }
        break;
      case SINE_BINS:
        if (n < 1 || n > length) drop(tie);
        turn(tie, (pair_t)(0, 1), stores);
        tie->n -= 1;
        break;
      case REVERSE: tie->n = length - 1 - tie->n; break;
      case ALTERNATE: weigh_where(tie, tie->n & 1, -1); break;
      case WEIGHT: weigh_where(tie, tie->n == field[0], io->tables[link->table].x); break;
      case LAGS: {
        const long inputs = field[1], taps = field[3], lag = n < field[2] ? n : n - field[0];
        const long tap = field[5] ? wrapped(lag + field[4], inputs) : lag + field[4];
        if (lag <= -inputs || tap < 0 || tap >= taps) drop(tie);
        tie->n = (long2)(field[6] ? taps - 1 - tap : tap);
        break;
      }
      case DEINTERLEAVE: tie->n = (long2)(n % field[0] * field[1] + n / field[0]); break;
      case BLOCKS: {
        const long count = field[4], within = n % length, m = n / length * field[2] + within + field[3];
        tie->n = (long2)(field[5] ? wrapped(m, count) : m);
        if (within >= field[1] || tie->n.x < 0 || tie->n.x >= count) drop(tie);
        break;
      }
    }
  }
  if (side->format == REAL && !has_two_reals) tie->is_absent.y = -1;
  // An imaginary part that does not count may be a NaN.
  if (!stores && tie->x.y == 0 && tie->y.y == 0) tie->is_absent.y = -1;
}
