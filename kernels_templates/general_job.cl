// The job: all that another kernel has in its text. generator/emit/general_job.cpp fills it in.
// Strides count scalars, and a table is an index in `io->tables`.
enum { INTERLEAVED, PLANAR, REAL };
enum { SCALE, PAD, CHIRP, ROTATE, FOLD, EVEN_ODD, HALF_COMPLEX, PAIR, EXTEND, SINE_BINS, REVERSE,
       ALTERNATE, WEIGHT, LAGS, DEINTERLEAVE, BLOCKS, SHIFT, TAPER, ALIAS, MEASURE, FRAMES, OVERLAP };
enum { VALUE, MAGNITUDE, POWER, DECIBELS };

// With its reciprocal, times 2^31 and rounded up.
typedef struct { uint value, reciprocal; } divisor_t;

// exp(-2 pi i e / modulus), as a coarse root times a fine one less 1.
typedef struct { long coarse, fine, shift; } roots_t;

// Its fields are those of the link's own struct, in their order.
typedef struct { long kind, field[7], table; roots_t roots; } link_t;

typedef struct {
  // Within its plane, an imaginary part lies so much further on than its real part.
  long format, type, imag_offset;
  long whole_bias, bias_table;
  // The elements of a line that are moved, and what a step along it adds to the offset and to the position.
  long length, stride, position, position_stride;
  // Its lines lie closer together than their elements.
  long by_lines;
  // It has the precision's own type, and its links move nothing. They come to one factor, a limit to
  // the positions that it holds, and with a sign for its imaginary part, a chirp.
  long is_plain, factor_table, limit, chirp_link, chirp_sign;
  // A short chirp's values, or -1; and for modulo(), the reciprocal of its period.
  long chirp_table, chirp_reciprocal;
  // It holds the lower half of a real signal's spectrum, which is real at 0 and at `nyquist`.
  long is_halved, nyquist;
  long is_twiddled;
  // A factor beside the links, as a rounded number and the rest.
  long has_fine_factor, fine_factor_table;
  // The frequency that is stored with another added to it, or -1.
  long alias, twin;
  // What is stored of a value, and its factor.
  long quantity, quantity_table;
  // Above 0, the length of a signal whose frames the lines are. Such a kernel has no twiddles, and a
  // line's `frequency` is where its frame begins.
  long samples, lead, reflects;
  // From the butterflies towards memory.
  long link_count;
  link_t links[MOST_LINKS];
} side_t;

// Here and in a line, index 0 is the side that is loaded, and 1 the side that is stored.
typedef struct { long length, per_member, stride[2], position[2], frequency, spectrum; } loop_t;
typedef struct { long at[2], position[2], frequency, spectrum; } line_t;

// The points of a butterfly lie `span` elements apart, which is `step` slots. A line's butterflies
// are numbered by row, then along the span, then by block. The first pass takes a line as one row.
typedef struct { long radix, butterflies, step, twiddles; divisor_t rows, span, blocks; } pass_t;
typedef struct { uint first; __global const pair_t* twiddles; } butterfly_t;

typedef struct job {
  long length, group_lines, member_lines;
  // In the tile, a line is one row for each point of the first radix.
  divisor_t row_length;
  long row_pitch, line_pitch;
  // For each frequency, where the passes leave it.
  long order_table;
  // The row of the butterflies' constants. Those of a convolution's transforms differ in their
  // last bits, so that their errors cancel.
  long dither;
  // Pairs of a real signal's samples are the values, and a pass of radix 1 leads to or from its spectrum.
  long packs_reals;
  long convolves, has_chirp, spectrum_stride;
  roots_t split_roots;
  long pass_count, loop_count;
  pass_t passes[MOST_PASSES];
  side_t sides[2];
  loop_t loops[MOST_LOOPS];
} job_t;

#define EACH_LANE UNROLL for (int lane = 0; lane < LANES; ++lane)
#define FOR_EACH(i, count) for (uint i = get_local_id(0); i < (count); i += GROUP_SIZE)

// A work-item takes several things at once, so that all their reads are under way before the first
// is needed. Beyond the last thing, a batch has its first again.
#define EACH_OF(size) UNROLL for (int b = 0; b < (size); ++b)
INLINE uint in_batch(uint first, uint further, uint count) { return first + further < count ? first + further : first; }

// Exact for the numbers within a tile, and cheaper than a division.
INLINE uint reciprocal(uint divisor) { return 0x7fffffff / divisor + 1; }
INLINE uint quotient(uint n, uint reciprocal) { return (ulong)(2 * n) * reciprocal >> 32; }

// Returns the remainder, and leaves the quotient.
INLINE uint take_digit(uint* n, JOB divisor_t* base) {
  const uint whole = *n;
  *n = quotient(whole, base->reciprocal);
  return whole - *n * base->value;
}

INLINE void find_butterfly(const io_t* io, JOB pass_t* pass, uint number, butterfly_t* at) {
  const uint row = take_digit(&number, &pass->rows), k = take_digit(&number, &pass->span);
  const uint block = take_digit(&number, &pass->blocks);
  at->first = number * (uint)io->job->line_pitch + row * (uint)io->job->row_pitch +
              block * pass->span.value * (uint)pass->radix + k;
  at->twiddles = io->tables + pass->twiddles + k;
}

// `reciprocal` is 2^64 / modulus, rounded down.
INLINE ulong modulo(ulong n, ulong modulus, ulong reciprocal) {
  const ulong rest = n - mul_hi(n, reciprocal) * modulus;
  return rest < modulus ? rest : rest - modulus;
}

INLINE pair_t root(const io_t* io, JOB roots_t* roots, ulong e) {
  const pair_t coarse = io->tables[roots->coarse + (e >> roots->shift)];
  return coarse + cmul(coarse, io->tables[roots->fine + (e & ((1UL << roots->shift) - 1))]);
}
