#include "generator/codelet/print.hpp"

#include <fmt/format.h>

#include <map>

namespace fftsmith {
namespace {

std::string scalar(std::size_t index, Packing packing, Parts parts) {
  if (packing == Packing::real_parts) return fmt::format("v[{}].{}", index, parts.real);
  return fmt::format("v[{}].{}", index / 2, index % 2 == 0 ? parts.real : parts.imaginary);
}

/// Joins short items, two to a line.
void append_in_pairs(std::vector<std::string>& lines, const std::vector<std::string>& items,
                     const std::string& start, const std::string& separator) {
  for (std::size_t i = 0; i < items.size(); i += 2) {
    const bool has_second = i + 1 < items.size();
    lines.push_back(start + items[i] + (has_second ? separator + items[i + 1] : "") + ";");
  }
}

}  // namespace

std::string literal(Exact value, Precision precision) {
  const bool single = precision == Precision::float32;
  std::string text = single ? fmt::format("{}", static_cast<float>(value))
                            : fmt::format("{}", static_cast<double>(value));
  if (text.ends_with("inf")) return value < 0 ? "-INFINITY" : "INFINITY";
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return single ? text + "f" : text;
}

Exact dithered(Exact constant, int dither, Precision precision) {
  Exact rounded = 0;
  for (Exact wanted = constant; dither >= 0; --dither, wanted = wanted + constant - rounded) {
    rounded =
        precision == Precision::float32 ? static_cast<float>(wanted) : static_cast<double>(wanted);
  }
  return rounded;
}

std::vector<std::string> print_butterfly(const Butterfly& butterfly, Packing inputs,
                                         Packing outputs, Parts parts,
                                         const std::function<std::string(Exact)>& constant) {
  const Graph& graph = butterfly.graph;
  std::map<std::size_t, std::string> names;
  std::vector<std::string> definitions;
  const auto define = [&](std::size_t node, const std::string& value) {
    names[node] = fmt::format("t{}", definitions.size());
    definitions.push_back(names[node] + " = " + value);
  };
  const auto name_of = [&](std::size_t node) {
    return node < graph.inputs() && !names.contains(node) ? scalar(node, inputs, parts)
                                                          : names.at(node);
  };
  const auto magnitude = [&](Term term) {
    const Exact size = abs(term.factor);
    return (size == 1 ? "" : constant(size) + " * ") + name_of(term.node);
  };

  for (const std::size_t node : graph.sums_behind(butterfly.outputs)) {
    const auto& [first, second] = graph.sum(node);
    define(node, name_of(first) + (second.factor < 0 ? " - " : " + ") + magnitude(second));
  }
  // An input that is also an output must be read before any output is written.
  for (const Term& output : butterfly.outputs) {
    if (!output.is_zero() && !names.contains(output.node))
      define(output.node, name_of(output.node));
  }

  std::vector<std::string> assignments;
  for (const Term& output : butterfly.outputs) {
    const std::string value =
        output.is_zero() ? constant(0)
                         : fmt::format("{}{}", output.factor < 0 ? "-" : "", magnitude(output));
    assignments.push_back(scalar(assignments.size(), outputs, parts) + " = " + value);
  }
  std::vector<std::string> lines;
  append_in_pairs(lines, definitions, "const lane_t ", ", ");
  append_in_pairs(lines, assignments, "", "; ");
  return lines;
}

}  // namespace fftsmith
