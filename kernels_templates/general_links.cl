// A chain of links ties a value to at most two scalars in memory, by a 2 x 2 matrix: a store writes
// v.x * x + v.y * y, and a load takes its dot products with x and y.
typedef struct {
  // The position of each scalar, and whether it has none: it then loads as 0, and is not stored.
  long2 n, is_absent;
  pair_t x, y;
  // A load is the sum of so many ties.
  int terms;
} tie_t;

INLINE void weigh(tie_t* tie, pair_t factors) { tie->x *= factors, tie->y *= factors; }

INLINE void weigh_where(tie_t* tie, long2 test, pair_t factors) {
  weigh(tie, (pair_t)(test.x ? factors.x : 1, test.y ? factors.y : 1));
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

INLINE void extend(tie_t* tie, long length, long period, long offset, bool negates) {
  const bool is_upper = 2 * tie->n.x + offset % 2 > period;
  tie->n = is_upper ? period - (offset > 0) - tie->n : tie->n - offset / 2;
  if (tie->n.x < 0 || tie->n.x >= length) drop(tie);
  if (is_upper && negates) weigh(tie, (pair_t)(-1));
}

// Its fields are a frame's length, the hop, frames, lead, depth, pitch and whether it normalizes.
INLINE void overlap(const io_t* io, JOB link_t* link, int back, tie_t* tie) {
  JOB long* field = link->field;
  const long hop = field[1], depth = field[4];
  const long last = (tie->n.x + field[3]) / hop, rest = tie->n.x + field[3] - last * hop;
  tie->terms = depth;
  tie->n = (long2)((last - back) * field[5] + rest + back * hop);
  if (back > last || last - back >= field[2] || rest + back * hop >= field[0]) {
    drop(tie);
  } else if (field[6]) {
    const long row = min(last, max(last - max(field[2] - depth, 0L), depth - 1));
    weigh(tie, io->tables[link->table + row * hop + rest].xx);
  }
}

// Follows a position through a side's links, which generator/model/links.hpp describes.
INLINE void trace(const io_t* io, JOB side_t* side, long position, int term, bool stores,
                  tie_t* tie) {
  tie->n = (long2)(position), tie->is_absent = (long2)(0), tie->terms = 1;
  tie->x = (pair_t)(1, 0), tie->y = (pair_t)(0, 1);
  bool has_two_reals = false;
  NO_UNROLL for (int i = 0; i < side->link_count && !(tie->is_absent.x & tie->is_absent.y); ++i) {
    JOB link_t* link = side->links + i;
    JOB long* field = link->field;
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
      case EXTEND: extend(tie, length, field[1], field[2], field[3]); break;
      case SINE_BINS:
        if (n < 1 || n > length) drop(tie);
        turn(tie, (pair_t)(0, 1), stores);
        tie->n -= 1;
        break;
      case REVERSE: tie->n = length - 1 - tie->n; break;
      case ALTERNATE: weigh_where(tie, tie->n & 1, (pair_t)(-1)); break;
      case WEIGHT: weigh_where(tie, tie->n == field[0], io->tables[link->table]); break;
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
      case SHIFT: tie->n += select((long2)(field[1]), (long2)(field[1] - length), tie->n >= length - field[1]); break;
      case TAPER: {
        const long2 at = link->table + (tie->n & ~tie->is_absent);
        weigh(tie, (pair_t)(io->tables[at.x].x, io->tables[at.y].x));
        break;
      }
      case ALIAS:
        if (n == field[0]) tie->terms = 2, tie->n = (long2)(field[term > 0]);
        break;
      case OVERLAP: overlap(io, link, term, tie); break;
    }
  }
  if (term >= tie->terms) drop(tie);
  if (side->format == REAL && !has_two_reals) tie->is_absent.y = -1;
  // An imaginary part that does not count may be a NaN.
  if (!stores && tie->x.y == 0 && tie->y.y == 0) tie->is_absent.y = -1;
}
