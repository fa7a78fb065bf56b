// For a complex_t of several lanes, in the form of complex.cl. It holds the real parts and then the
// imaginary ones. Only with sixteen lanes, too many for a vector type, is it a struct: Rusticl 25.0
// loses copies of structs in loops that it unrolls.

//> wide_vectors
// A CPU passes vectors that are wider than its registers in parts, which is no cause for a warning.
#ifdef __x86_64__
#pragma clang diagnostic ignored "-Wpsabi"
#endif

//> spread complex_of
INLINE complex_t spread(pair_t a) { return complex_of(a.x, a.y); }

//> spread_from complex_of
// A CPU spreads a scalar as it loads it, but would shuffle the halves of a pair.
INLINE complex_t spread_from(__global const pair_t* p) {
  return complex_of(((__global const real_t*)p)[0], ((__global const real_t*)p)[1]);
}

//> scaled_lanes complex_of
INLINE complex_t scaled_lanes(complex_t a, lane_t b) { return complex_of(a.lo * b, a.hi * b); }

//> cadd_lanes complex_of
INLINE complex_t cadd_lanes(complex_t a, complex_t b) {
  return complex_of(a.lo + b.lo, a.hi + b.hi);
}

//> cmul_lanes complex_of
INLINE complex_t cmul_lanes(complex_t a, complex_t b) {
  return complex_of(a.lo * b.lo - a.hi * b.hi, a.lo * b.hi + a.hi * b.lo);
}

//> conjugate_lanes complex_of
INLINE complex_t conjugate_lanes(complex_t a) { return complex_of(a.lo, -a.hi); }

//> fetch_ahead
// Unlike with OpenCL's own prefetch(), the element need not exist.
#if defined(__x86_64__) || defined(__aarch64__)
#define fetch_ahead(base, at) __builtin_prefetch((void*)((size_t)(base) + (at) * sizeof(*(base))), 0, 2)
#else
#define fetch_ahead(base, at) (void)0
#endif

//> from_pairs complex_of
// LANES neighbouring complex values are two vectors in memory.
INLINE complex_t from_pairs(lane_t first, lane_t last) {
  return complex_of((lane_t)(first.even, last.even), (lane_t)(first.odd, last.odd));
}

//> neighbouring_pairs from_pairs vload_lanes
INLINE complex_t neighbouring_pairs(__global const pair_t* p) {
  __global const real_t* reals = (__global const real_t*)p;
  return from_pairs(vload_lanes(0, reals), vload_lanes(1, reals));
}

//> spaced_pairs join_lanes
INLINE complex_t spaced_pairs(__global const pair_t* p, index_t step) {
  pair_t pairs[LANES];
  UNROLL for (int lane = 0; lane < LANES; ++lane) pairs[lane] = p[lane * step];
  return join_lanes(pairs);
}

//> first_pairs zip_low zip_high
INLINE lane_t first_pairs(complex_t v) {
  return (lane_t)(zip_low(v.lo, v.hi).lo, zip_high(v.lo, v.hi).lo);
}

//> last_pairs zip_low zip_high
INLINE lane_t last_pairs(complex_t v) {
  return (lane_t)(zip_low(v.lo, v.hi).hi, zip_high(v.lo, v.hi).hi);
}
