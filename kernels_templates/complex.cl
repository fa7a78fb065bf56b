#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

INLINE pair_t cmul(pair_t a, pair_t b) {
  return (pair_t)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

INLINE pair_t conjugate(pair_t a) { return (pair_t)(a.x, -a.y); }
