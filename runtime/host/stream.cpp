#include "generator/model/fail.hpp"
#include "runtime/host/arrays.hpp"
#include "runtime/host/pipeline.hpp"

namespace fftsmith {

void transform_stream(const Transform& transform, Direction direction, const HostStream& stream,
                      const HostOptions& options) {
  const Operands sides = host::checked_operands(transform);
  host::check_direction(sides, direction);
  host::check_filter(sides, stream.filter);
  if (!stream.source || !stream.sink)
    fail(ErrorCode::invalid_argument, "the stream has no {}", stream.source ? "sink" : "source");

  host::Pipeline pipeline(transform, host::Staging::packed, choose_device(options.device), options);
  const std::size_t count = pipeline.pieces().count(transform.batch);
  const auto handing_to = [count](const std::function<void(const HostPiece&)>& end) {
    return [count, &end](std::size_t index, const host::Box& box, std::byte* data) {
      const host::Strided& array = box.array;
      end({index,
           count,
           box.origin,
           array.shape,
           {array.strides.begin(), array.strides.end()},
           data});
    };
  };
  pipeline.run(direction, transform.batch, stream.filter, handing_to(stream.source),
               handing_to(stream.sink));
}

}  // namespace fftsmith
