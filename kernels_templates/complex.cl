// A kernel takes only those definitions that it calls. Each follows a line with its name and the
// names that it needs, and ends at a blank line.

//> cadd
INLINE pair_t cadd(pair_t a, pair_t b) { return a + b; }

//> cmul
INLINE pair_t cmul(pair_t a, pair_t b) {
  return (pair_t)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

//> conjugate
INLINE pair_t conjugate(pair_t a) { return (pair_t)(a.x, -a.y); }
