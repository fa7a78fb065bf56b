#include <deque>

#include "boundary.hpp"

using namespace fftsmith;
using namespace fftsmith::c;

struct fftsmith_size_search : SizeSearch {};
struct fftsmith_variant_search : VariantSearch {};

namespace {

/// The C view of the advisor's answer, with everything that it points to.
class OwningRanking : public fftsmith_ranking {
 public:
  explicit OwningRanking(const std::vector<Advice>& ranked) : fftsmith_ranking{} {
    for (const Advice& advice : ranked) pointers_.push_back(add(advice));
    count = pointers_.size();
    items = pointers_.data();
  }
  OwningRanking(const OwningRanking&) = delete;
  OwningRanking& operator=(const OwningRanking&) = delete;

 private:
  const fftsmith_advice* add(const Advice& advice) {
    const fftsmith_transform& transform =
        transforms_.emplace_back(fftsmith_transform{advice.transform});
    const auto timing = advice.timing.value_or(Advice::Timing{});
    items_.push_back({.transform = &transform,
                      .rank = transform.shape.size(),
                      .shape = transform.shape.data(),
                      .batch = transform.batch,
                      .kind = static_cast<fftsmith_kind>(transform.kind),
                      .precision = static_cast<fftsmith_precision>(transform.precision),
                      .placement = static_cast<fftsmith_placement>(transform.placement),
                      .direction = static_cast<fftsmith_direction>(advice.direction),
                      .kernels = advice.kernels,
                      .scratch_bytes = advice.scratch_bytes,
                      .memory_bytes = advice.memory_bytes,
                      .estimated_speedup = advice.estimated_speedup.value_or(0),
                      .max_batch = advice.max_batch.value_or(0),
                      .bake_seconds = timing.bake_seconds,
                      .seconds = timing.seconds});
    return &items_.back();
  }

  std::deque<fftsmith_transform> transforms_;
  std::deque<fftsmith_advice> items_;
  std::vector<const fftsmith_advice*> pointers_;
};

fftsmith_status hand_out_ranking(const fftsmith_ranking** ranking,
                                 const std::invocable auto& rank) {
  return hand_out(ranking, "ranking", [&] { return new OwningRanking(rank()); });
}

}  // namespace

fftsmith_status fftsmith_next_fast_length(size_t length, size_t* fast) {
  return guarded([&] { pointee(fast, "fast") = next_fast_length(length); });
}

fftsmith_status fftsmith_size_search_create(fftsmith_size_search** search) {
  return hand_out(search, "search", [] { return new fftsmith_size_search{}; });
}

void fftsmith_size_search_destroy(fftsmith_size_search* search) { delete search; }

fftsmith_status fftsmith_size_search_set_count(fftsmith_size_search* search, size_t count) {
  return guarded([&] { pointee(search, "search").count = count; });
}

fftsmith_status fftsmith_size_search_set_max_growth(fftsmith_size_search* search, double percent) {
  return guarded([&] { pointee(search, "search").max_growth_percent = percent; });
}

fftsmith_status fftsmith_size_search_set_max_memory(fftsmith_size_search* search, size_t bytes) {
  return guarded([&] { pointee(search, "search").max_memory_bytes = bytes; });
}

fftsmith_status fftsmith_size_search_set_flag(fftsmith_size_search* search,
                                              fftsmith_size_search_flag flag, bool on) {
  static constexpr std::array flags{&SizeSearch::crop, &SizeSearch::square,
                                    &SizeSearch::allow_transpose};
  return guarded(
      [&] { pointee(search, "search").*choose(flag, "fftsmith_size_search_flag", flags) = on; });
}

fftsmith_status fftsmith_variant_search_create(fftsmith_variant_search** search) {
  return hand_out(search, "search", [] { return new fftsmith_variant_search{}; });
}

void fftsmith_variant_search_destroy(fftsmith_variant_search* search) { delete search; }

fftsmith_status fftsmith_variant_search_set_precision(fftsmith_variant_search* search,
                                                      fftsmith_precision precision) {
  return guarded([&] { pointee(search, "search").precision = to_precision(precision); });
}

fftsmith_status fftsmith_variant_search_set_real(fftsmith_variant_search* search, bool real) {
  return guarded([&] { pointee(search, "search").real = real; });
}

fftsmith_status fftsmith_variant_search_set_direction(fftsmith_variant_search* search,
                                                      fftsmith_direction direction) {
  return guarded([&] { pointee(search, "search").direction = to_direction(direction); });
}

fftsmith_status fftsmith_variant_search_set_placement(fftsmith_variant_search* search,
                                                      fftsmith_placement placement) {
  return guarded([&] { pointee(search, "search").placement = to_placement(placement); });
}

fftsmith_status fftsmith_variant_search_set_batch(fftsmith_variant_search* search, size_t batch) {
  return guarded([&] { pointee(search, "search").batch = batch; });
}

fftsmith_status fftsmith_recommend_sizes(cl_device_id device, const fftsmith_transform* transform,
                                         const fftsmith_size_search* search,
                                         const fftsmith_options* options,
                                         const fftsmith_ranking** ranking) {
  return hand_out_ranking(ranking, [&] {
    const Transform& given = pointee(transform, "transform");
    if (device == nullptr) return recommend_sizes(given, or_defaults(search), or_defaults(options));
    return recommend_sizes(device, given, or_defaults(search), or_defaults(options));
  });
}

fftsmith_status fftsmith_find_sizes(cl_context context, cl_device_id device,
                                    const fftsmith_transform* transform,
                                    const fftsmith_size_search* search,
                                    const fftsmith_options* options,
                                    const fftsmith_ranking** ranking) {
  return hand_out_ranking(ranking, [&] {
    return find_sizes(context, device, pointee(transform, "transform"), or_defaults(search),
                      or_defaults(options));
  });
}

fftsmith_status fftsmith_benchmark_variants(cl_context context, cl_device_id device, size_t rank,
                                            const size_t* shape,
                                            const fftsmith_variant_search* search,
                                            const fftsmith_options* options,
                                            const fftsmith_ranking** ranking) {
  return hand_out_ranking(ranking, [&] {
    return benchmark_variants(context, device, to_vector(rank, shape, "shape"), or_defaults(search),
                              or_defaults(options));
  });
}

void fftsmith_ranking_destroy(const fftsmith_ranking* ranking) {
  delete static_cast<const OwningRanking*>(ranking);
}
