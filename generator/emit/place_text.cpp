#include "generator/emit/place_text.hpp"

#include <algorithm>

#include "generator/emit/casts.hpp"
#include "generator/emit/memory.hpp"
#include "generator/model/format.hpp"

namespace fftsmith {
namespace {

std::string coordinate(std::size_t dim) {
  return dim == 0 ? "place.member" : format("place.index[{}]", dim - 1);
}

}  // namespace

Statements place_statements(Draft& draft, const Places& places) {
  draft.add_parameter("const long first_member", argument::FirstMember{});
  draft.add_field("long", "first_member", "first_member");
  Statements statements{format("fftsmith_place place = {{io->first_member, {{0}}, {{{}}}}};",
                               fmt::join(places.lengths, ", "))};
  std::string rest = "(count_t)at";
  for (const Places::Digit& digit : places.digits) {
    statements.push_back(
        format("{} += {};", coordinate(digit.dim), digit_of(rest, digit.stride, 0, true)));
    rest += format(" % {}", digit.stride);
  }
  return statements;
}

std::string offset_of_place(const Places& places) {
  Sum offset(true);
  for (const Places::Digit& digit : places.digits)
    offset.add(digit.dim == 0 ? "(place.member - io->first_member)" : coordinate(digit.dim),
               digit.memory_stride);
  return offset.text();
}

std::string call_at_place(Draft& draft, const char* role, const Callback& callback,
                          const std::string& value) {
  Statements arguments{value, "place"};
  for (const CallbackParameter& parameter : parameters_of(callback)) {
    const std::string type = parameter.type ? memory_type(*parameter.type) : "__global void*";
    const std::string name = "given_" + parameter.name;
    draft.add_parameter(format("{} {}", type, name), parameter);
    draft.add_field(type, name, name);
    arguments.push_back("io->" + name);
  }
  return format("fftsmith_{}({})", role, fmt::join(arguments, ", "));
}

std::string define_spectrum_callback(Draft& draft, const Problem& problem) {
  const FilterSpectrum& filter = problem.filter.value();
  const Places& places = *filter.places;
  Statements text = place_statements(draft, places);
  std::string product = format("v * {}", draft.real(places.scale));
  if (filter.has_values) {
    add_buffer(draft, "__global const pair_t*", "spectrum", {.buffer = Buffer::spectrum},
               problem.precision, false, true);
    text.push_back(format("const pair_t factor = io->spectrum[{}];", offset_of_place(places)));
    product = draft.use("cmul") + "(v, factor)";
  }
  if (problem.resolved > 1) {
    text.push_back(format("{0} = {0} / {1} + {0} % {1} * {2};  // From its row and column.",
                          coordinate(places.axes.back()), problem.axes.front().length,
                          problem.resolved));
  }
  const std::string call =
      format("v = {};", call_at_place(draft, "on_spectrum", *filter.callback, "v"));
  if (places.halved == 0) {
    text.push_back(call);
  } else {
    text.push_back(format("const bool is_mirrored = {} > {};", coordinate(places.halved),
                          places.lengths[places.halved - 1] / 2));
    for (const std::size_t dim : places.axes) {
      if (dim > places.lengths.size()) continue;
      text.push_back(format("if (is_mirrored && {0} > 0) {0} = {1} - {0};", coordinate(dim),
                            places.lengths[dim - 1]));
    }
    const char* const conjugate = "if (is_mirrored) v.y = -v.y;";
    text.insert(text.end(), {conjugate, call, conjugate});
  }
  text.push_back(format("return {};", product));
  return draft.define("pair_t", "filtered", "const io_t* io, index_t at, pair_t v", text,
                      "The user's callback, and the product that the way back needs.");
}

}  // namespace fftsmith
