// Written by fftsmith for a complex FFT of 12.
// Complex transforms of length 12 in single precision.
// Reads input, writes output.
// Axis x: radices 4, 3.
// Lines at a time: 1.
// A group has 32 work-items and 96 bytes of local memory.

typedef float real_t;
typedef float2 pair_t;
typedef int index_t;
typedef uint count_t;
typedef real_t lane_t;
typedef pair_t complex_t;
#define INLINE static inline __attribute__((always_inline))
#ifndef BODY  // Rusticl is best left to inline it.
#define BODY INLINE
#endif
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

typedef struct {
  __global const pair_t* in;
  __global pair_t* out;
  __global const pair_t* x1_twiddles;
} io_t;

typedef struct {
  index_t load, store;
} line_t;

// Where a line of a group begins.
INLINE line_t locate(const io_t* io, count_t group, uint line) {
  line_t place;
  place.load = 0;
  place.store = 0;
  return place;
}

INLINE pair_t load(const io_t* io, index_t at) {
  return io->in[at];
}

INLINE void dft4(complex_t* v) {
  const lane_t t0 = v[0].x + v[2].x, t1 = v[0].y + v[2].y;
  const lane_t t2 = v[0].x - v[2].x, t3 = v[0].y - v[2].y;
  const lane_t t4 = v[1].x + v[3].x, t5 = v[1].y + v[3].y;
  const lane_t t6 = v[1].x - v[3].x, t7 = v[1].y - v[3].y;
  const lane_t t8 = t0 + t4, t9 = t1 + t5;
  const lane_t t10 = t0 - t4, t11 = t1 - t5;
  const lane_t t12 = t2 + t7, t13 = t3 - t6;
  const lane_t t14 = t2 - t7, t15 = t3 + t6;
  v[0].x = t8; v[0].y = t9;
  v[1].x = t12; v[1].y = t13;
  v[2].x = t10; v[2].y = t11;
  v[3].x = t14; v[3].y = t15;
}

INLINE pair_t cmul(pair_t a, pair_t b) {
  return (pair_t)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// Multiplies v[r] by exp(-2 pi i k r / 12).
INLINE void twiddle_x1(const io_t* io, complex_t* v, int k) {
  __global const pair_t* w = io->x1_twiddles + k;
  const complex_t w1 = w[0];
  const complex_t w2 = w[4];
  v[1] = cmul(v[1], w1);
  v[2] = cmul(v[2], w2);
}

INLINE void dft3(complex_t* v) {
  const lane_t t0 = v[1].x + v[2].x, t1 = v[1].y + v[2].y;
  const lane_t t2 = v[1].x - v[2].x, t3 = v[1].y - v[2].y;
  const lane_t t4 = v[0].x + t0, t5 = v[0].y + t1;
  const lane_t t6 = v[0].x - 0.5f * t0, t7 = v[0].y - 0.5f * t1;
  const lane_t t8 = t6 + 0.8660254f * t3, t9 = t7 - 0.8660254f * t2;
  const lane_t t10 = t6 - 0.8660254f * t3, t11 = t7 + 0.8660254f * t2;
  v[0].x = t4; v[0].y = t5;
  v[1].x = t8; v[1].y = t9;
  v[2].x = t10; v[2].y = t11;
}

INLINE void store(const io_t* io, index_t at, pair_t v) {
  io->out[at] = v;
}

// Takes a group's lines from load to store.
BODY void fft_12(const io_t* io, __local complex_t* tile, count_t group) {
  const uint item = get_local_id(0);

  // Radix 4 over digit x0, from memory.
  {
    const int x1 = item;
    if (item < 3) {
      const line_t place = locate(io, group, 0);
      complex_t v[4];
      UNROLL for (int r = 0; r < 4; ++r) v[r] = load(io, place.load + x1 + r * 3);
      const int slot = x1;
      dft4(v);
      UNROLL for (int r = 0; r < 4; ++r) tile[slot + r * 3] = v[r];
    }
  }

  barrier(CLK_LOCAL_MEM_FENCE);
  // Radix 3 over digit x1, to memory.
  {
    const int x0 = item;
    if (item < 4) {
      const line_t place = locate(io, group, 0);
      complex_t v[3];
      const int slot = x0 * 3;
      const int k = x0;
      UNROLL for (int r = 0; r < 3; ++r) v[r] = tile[slot + r];
      twiddle_x1(io, v, k);
      dft3(v);
      UNROLL for (int r = 0; r < 3; ++r) store(io, place.store + x0 + r * 4, v[r]);
    }
  }
}

__attribute__((reqd_work_group_size(32, 1, 1)))
__kernel void step1_fft_12(
    __global const pair_t* restrict in,
    const long in_offset,
    __global pair_t* restrict out,
    const long out_offset,
    const long members,
    __global const pair_t* restrict tables) {
  __local complex_t tile[12];
  const count_t group = get_group_id(0);
  #ifdef FFTSMITH_IDLES  // pocl miscompiles a return ahead of barriers.
  if (members == 0) return;
  #endif
  const io_t io = {
      .in = in + in_offset,
      .out = out + out_offset,
      .x1_twiddles = (__global const pair_t*)(tables + 0)};
  fft_12(&io, tile, group);
}
