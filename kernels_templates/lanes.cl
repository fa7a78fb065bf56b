// A complex_t is one value from each of LANES transforms: the real parts, then the imaginary ones.
// It is no struct, since Rusticl 25.0 loses copies of structs in the loops that it unrolls.
INLINE complex_t make_lanes(lane_t x, lane_t y) { return (complex_t)(x, y); }

INLINE complex_t spread(pair_t a) { return make_lanes((lane_t)(a.x), (lane_t)(a.y)); }

INLINE complex_t cmul_lanes(complex_t a, complex_t b) {
  return make_lanes(a.lo * b.lo - a.hi * b.hi, a.lo * b.hi + a.hi * b.lo);
}

INLINE complex_t conjugate_lanes(complex_t a) { return make_lanes(a.lo, -a.hi); }

// Unlike with OpenCL's own prefetch(), the element need not exist.
#if defined(__x86_64__) || defined(__aarch64__)
#define fetch_ahead(base, at) __builtin_prefetch((void*)((size_t)(base) + (at) * sizeof(*(base))), 0, 2)
#else
#define fetch_ahead(base, at) (void)0
#endif

// Shuffles stay within the halves of a vector, where they are cheap; loads and stores cross them.
#define HALF (LANES / 2)
#if LANES == 8
#define load_half vload4
#define store_half vstore4
#define load_vector vload8
#define store_vector vstore8

INLINE lane_t zip_low(lane_t a, lane_t b) {
  return (lane_t)(a.s0, b.s0, a.s1, b.s1, a.s4, b.s4, a.s5, b.s5);
}

INLINE lane_t zip_high(lane_t a, lane_t b) {
  return (lane_t)(a.s2, b.s2, a.s3, b.s3, a.s6, b.s6, a.s7, b.s7);
}

INLINE void transpose_halves(lane_t* v) {
  const lane_t a = zip_low(v[0], v[2]), b = zip_high(v[0], v[2]);
  const lane_t c = zip_low(v[1], v[3]), d = zip_high(v[1], v[3]);
  v[0] = zip_low(a, c), v[1] = zip_high(a, c), v[2] = zip_low(b, d), v[3] = zip_high(b, d);
}
#else
#define load_half vload2
#define store_half vstore2
#define load_vector vload4
#define store_vector vstore4

INLINE lane_t zip_low(lane_t a, lane_t b) { return (lane_t)(a.s0, b.s0, a.s2, b.s2); }

INLINE lane_t zip_high(lane_t a, lane_t b) { return (lane_t)(a.s1, b.s1, a.s3, b.s3); }

INLINE void transpose_halves(lane_t* v) {
  const lane_t a = zip_low(v[0], v[1]), b = zip_high(v[0], v[1]);
  v[0] = a, v[1] = b;
}
#endif

// LANES neighbouring complex values are two vectors in memory.
INLINE complex_t from_pairs(lane_t first, lane_t last) {
  return make_lanes((lane_t)(first.even, last.even), (lane_t)(first.odd, last.odd));
}

INLINE lane_t first_pairs(complex_t v) {
  return (lane_t)(zip_low(v.lo, v.hi).lo, zip_high(v.lo, v.hi).lo);
}

INLINE lane_t last_pairs(complex_t v) {
  return (lane_t)(zip_low(v.lo, v.hi).hi, zip_high(v.lo, v.hi).hi);
}

INLINE complex_t join_lanes(const pair_t* p) {
#if LANES == 8
  const lane_t a = (lane_t)(p[0], p[1], p[2], p[3]), b = (lane_t)(p[4], p[5], p[6], p[7]);
#else
  const lane_t a = (lane_t)(p[0], p[1]), b = (lane_t)(p[2], p[3]);
#endif
  return from_pairs(a, b);
}

INLINE void split_lanes(complex_t v, pair_t* p) {
  const lane_t low = zip_low(v.lo, v.hi), high = zip_high(v.lo, v.hi);
#if LANES == 8
  p[0] = low.s01, p[1] = low.s23, p[2] = high.s01, p[3] = high.s23;
  p[4] = low.s45, p[5] = low.s67, p[6] = high.s45, p[7] = high.s67;
#else
  p[0] = low.s01, p[1] = high.s01, p[2] = low.s23, p[3] = high.s23;
#endif
}
