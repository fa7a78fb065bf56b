// Random calls of the setters, right and wrong, must leave both libraries in the same state.

#include <array>
#include <functional>

#include "tests/clfft/differential.hpp"
#include "tests/support/catch.hpp"

namespace {

using Call = std::function<clfftStatus(const Api&, clfftPlanHandle&)>;

/// From 0, which is below every enumeration, to its sentinel.
template <class Enum>
Enum any_up_to(Dice& dice, Enum sentinel) {
  return static_cast<Enum>(dice.between(0, sentinel));
}

template <class Function, class... Arguments>
Call call(Function Api::*function, Arguments... arguments) {
  return [=](const Api& api, clfftPlanHandle plan) { return (api.*function)(plan, arguments...); };
}

template <class Function>
Call call_with_list(Function Api::*function, clfftDim dim, std::array<size_t, 3> list) {
  return [=](const Api& api, clfftPlanHandle plan) mutable {
    return (api.*function)(plan, dim, list.data());
  };
}

Call replace_by_copy(cl_context context) {
  return [=](const Api& api, clfftPlanHandle& plan) {
    clfftPlanHandle original = plan;
    const clfftStatus status = api.CopyPlan(&plan, context, original);
    if (status == CLFFT_SUCCESS) api.DestroyPlan(&original);
    return status;
  };
}

Call random_call(Dice& dice, cl_context context) {
  const auto length = [&] { return dice.pick<size_t>({1, 2, 6, 13, 64, 1000}); };
  const std::array<size_t, 3> lengths{length(), length(), length()};
  const std::array<size_t, 3> sizes{dice.between(0, 9), dice.between(0, 99), dice.between(0, 999)};
  const auto dim = any_up_to(dice, ENDDIMENSION);
  // clFFT erases a list when it refuses a new one, so lists come with a right dimension.
  const auto right_dim = dice.pick({CLFFT_1D, CLFFT_2D, CLFFT_3D});
  const auto layout = any_up_to(dice, ENDLAYOUT);
  const auto direction = dice.pick({CLFFT_FORWARD, CLFFT_BACKWARD, clfftDirection{}, ENDDIRECTION});
  return dice.pick({
      call_with_list(&Api::SetPlanLength, right_dim, lengths),
      call_with_list(&Api::SetPlanInStride, right_dim, sizes),
      call_with_list(&Api::SetPlanOutStride, right_dim, sizes),
      call(&Api::SetPlanLength, dim, nullptr),
      call(&Api::SetPlanInStride, dim, nullptr),
      call(&Api::SetPlanDim, dim),
      call(&Api::SetPlanDistance, sizes[0], sizes[1]),
      call(&Api::SetPlanBatchSize, sizes[0]),
      call(&Api::SetPlanScale, direction, static_cast<cl_float>(sizes[1]) / 7),
      call(&Api::SetPlanPrecision, any_up_to(dice, ENDPRECISION)),
      call(&Api::SetLayout, layout, any_up_to(dice, ENDLAYOUT)),
      call(&Api::SetResultLocation, any_up_to(dice, ENDPLACE)),
      call(&Api::SetPlanTransposeResult, any_up_to(dice, ENDTRANSPOSED)),
      replace_by_copy(context),
  });
}

/// Every getter's status and results.
class Snapshot {
 public:
  Snapshot(const Api& api, clfftPlanHandle plan) {
    for (const auto getter : {api.GetPlanLength, api.GetPlanInStride, api.GetPlanOutStride}) {
      for (const clfftDim dim : {clfftDim{}, CLFFT_1D, CLFFT_2D, CLFFT_3D, ENDDIMENSION}) {
        std::array<size_t, 3> list{};
        const clfftStatus status = getter(plan, dim, list.data());
        record(status, list[0], list[1], list[2]);
      }
    }
    for (const clfftDirection direction : {CLFFT_FORWARD, CLFFT_BACKWARD, ENDDIRECTION}) {
      cl_float scale = 0;
      const clfftStatus status = api.GetPlanScale(plan, direction, &scale);
      record(status, scale);
    }
    read(api.GetPlanDim, plan);
    read(api.GetPlanDistance, plan);
    read(api.GetPlanBatchSize, plan);
    read(api.GetPlanPrecision, plan);
    read(api.GetLayout, plan);
    read(api.GetResultLocation, plan);
    read(api.GetPlanTransposeResult, plan);
    read(api.GetTmpBufSize, plan);
  }

  std::vector<double> values;

 private:
  void record(auto... value) { (values.push_back(static_cast<double>(value)), ...); }

  template <class... Results>
  void read(clfftStatus (*getter)(clfftPlanHandle, Results*...), clfftPlanHandle plan) {
    [&](Results... results) {
      const clfftStatus status = getter(plan, &results...);
      record(status, results...);
    }(Results{}...);
  }
};

}  // namespace

TEST_CASE_METHOD(Differential, "clFFT: random setter sequences agree with the real library") {
  for (std::uint64_t seed = 1; seed <= 500; ++seed) {
    Dice dice(seed, 0);
    Sizes lengths(dice.between(1, 3));
    for (size_t& length : lengths) length = dice.between(1, 16);
    clfftPlanHandle our_plan = create(lengths, ours);
    clfftPlanHandle real_plan = create(lengths, real);
    for (int step = 0; step < 30; ++step) {
      CAPTURE(seed, step);
      REQUIRE(Snapshot(ours, our_plan).values == Snapshot(real, real_plan).values);
      const Call next = random_call(dice, context());
      REQUIRE(next(ours, our_plan) == next(real, real_plan));
    }
    REQUIRE(ours.DestroyPlan(&our_plan) == real.DestroyPlan(&real_plan));
  }
}
