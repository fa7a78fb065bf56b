// For a complex_t of several lanes, in the form of complex.cl. It holds the real parts and then the
// imaginary ones, and is no struct: Rusticl 25.0 loses copies of structs in loops that it unrolls.

//> wide_vectors
// A CPU passes vectors that are wider than its registers in parts, which is no cause for a warning.
#ifdef __x86_64__
#pragma clang diagnostic ignored "-Wpsabi"
#endif

//> spread
INLINE complex_t spread(pair_t a) { return (complex_t)((lane_t)(a.x), (lane_t)(a.y)); }

//> cmul_lanes
INLINE complex_t cmul_lanes(complex_t a, complex_t b) {
  return (complex_t)(a.lo * b.lo - a.hi * b.hi, a.lo * b.hi + a.hi * b.lo);
}

//> conjugate_lanes
INLINE complex_t conjugate_lanes(complex_t a) { return (complex_t)(a.lo, -a.hi); }

//> fetch_ahead
// Unlike with OpenCL's own prefetch(), the element need not exist.
#if defined(__x86_64__) || defined(__aarch64__)
#define fetch_ahead(base, at) __builtin_prefetch((void*)((size_t)(base) + (at) * sizeof(*(base))), 0, 2)
#else
#define fetch_ahead(base, at) (void)0
#endif

//> from_pairs
// LANES neighbouring complex values are two vectors in memory.
INLINE complex_t from_pairs(lane_t first, lane_t last) {
  return (complex_t)((lane_t)(first.even, last.even), (lane_t)(first.odd, last.odd));
}

//> first_pairs zip_low zip_high
INLINE lane_t first_pairs(complex_t v) {
  return (lane_t)(zip_low(v.lo, v.hi).lo, zip_high(v.lo, v.hi).lo);
}

//> last_pairs zip_low zip_high
INLINE lane_t last_pairs(complex_t v) {
  return (lane_t)(zip_low(v.lo, v.hi).hi, zip_high(v.lo, v.hi).hi);
}
