#include "generator/model/places.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <ranges>
#include <span>

#include "generator/model/fail.hpp"
#include "generator/model/tokens.hpp"

namespace fftsmith {
namespace {

using Tokens = std::vector<std::string>;

/// The tokens of each parameter in the function's definition; none if there is no such thing.
std::vector<Tokens> declarations_of(const Callback& callback) {
  Tokens tokens = tokens_of(callback.source);
  std::erase(tokens, "\n");
  std::vector<Tokens> found;
  for (auto at = tokens.begin();
       (at = std::find(at, tokens.end(), callback.name)) != tokens.end();) {
    if (++at == tokens.end() || *at != "(") continue;
    const auto end = std::find(at, tokens.end(), ")");
    if (tokens.end() - end < 2 || end[1] != "{") continue;
    std::vector<Tokens> declarations(1);
    for (const std::string& token : std::span(at + 1, end)) {
      if (token == ",") declarations.emplace_back();
      if (token != "," && token != "const") declarations.back().push_back(token);
    }
    // Only the compiler knows which branch of an #if counts.
    if (!found.empty() &&
        !std::ranges::equal(found | std::views::drop(2), declarations | std::views::drop(2)))
      fail(ErrorCode::invalid_transform,
           "the callback {} has two definitions with different parameters; keep one",
           callback.name);
    found = std::move(declarations);
  }
  return found;
}

CallbackParameter parameter_of(const Callback& callback, const Tokens& declaration) {
  using enum Scalar;
  constexpr std::array<std::pair<std::string_view, Scalar>, 8> types{{{"int", int32},
                                                                      {"uint", uint32},
                                                                      {"unsigned int", uint32},
                                                                      {"long", int64},
                                                                      {"ulong", uint64},
                                                                      {"unsigned long", uint64},
                                                                      {"float", float32},
                                                                      {"double", float64}}};
  if (declaration.size() > 1 && is_identifier(declaration.back())) {
    const auto count = [&](const char* token) { return std::ranges::count(declaration, token); };
    if (count("*") == 1 && count("__global") + count("global") == 1)
      return {declaration.back(), {}};
    const std::string type =
        fmt::to_string(fmt::join(declaration.begin(), declaration.end() - 1, " "));
    for (const auto& [name, scalar] : types) {
      if (name == type) return {declaration.back(), scalar};
    }
  }
  fail(ErrorCode::invalid_transform,
       "the callback {} has the parameter {:?}; after its value and place it may have __global "
       "pointers, and int, uint, long, ulong, float and double",
       callback.name, fmt::to_string(fmt::join(declaration, " ")));
}

/// The closest first.
std::vector<std::size_t> order_of(const std::vector<Int>& strides) {
  std::vector<std::size_t> order(strides.size());
  std::iota(order.rbegin(), order.rend(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t dim) { return std::abs(strides[dim]); });
  return order;
}

}  // namespace

std::vector<CallbackParameter> parameters_of(const Callback& callback) {
  const std::vector<Tokens> declarations = declarations_of(callback);
  if (declarations.size() < 2 || std::ranges::count(declarations[1], "fftsmith_place") == 0) {
    fail(ErrorCode::invalid_transform,
         "the source of the callback {0} must spell out its definition, as in \"float2 {0}(float2 "
         "value, fftsmith_place at, float more) {{\"",
         callback.name);
  }
  std::vector<CallbackParameter> parameters;
  for (const Tokens& declaration : std::span(declarations).subspan(2))
    parameters.push_back(parameter_of(callback, declaration));
  return parameters;
}

std::vector<CallbackParameter> parameters_of(const Transform& transform) {
  std::vector<CallbackParameter> all;
  for (const auto* callback : {&transform.on_load, &transform.on_store, &transform.on_spectrum}) {
    if (!*callback) continue;
    for (CallbackParameter& parameter : parameters_of(**callback)) {
      const auto known = std::ranges::find(all, parameter.name, &CallbackParameter::name);
      if (known == all.end()) {
        all.push_back(std::move(parameter));
      } else if (known->type != parameter.type) {
        fail(ErrorCode::invalid_transform,
             "two callbacks have a parameter {} of different types; rename one", known->name);
      }
    }
  }
  return all;
}

std::vector<Int> strides_like(const std::vector<Int>& lengths, const std::vector<Int>& strides) {
  std::vector<Int> packed(lengths.size());
  packed.front() = 1;
  for (const std::size_t dim : order_of(strides)) {
    if (dim == 0) continue;
    packed[dim] = packed.front();
    packed.front() *= lengths[dim];
  }
  return packed;
}

bool strides_nest(const std::vector<Int>& lengths, const std::vector<Int>& strides) {
  Int reach = 0;
  for (const std::size_t dim : order_of(strides)) {
    if (lengths[dim] > 1 && strides[dim] <= reach) return false;
    reach += (lengths[dim] - 1) * strides[dim];
  }
  return true;
}

std::vector<Places::Digit> digits_of(const std::vector<Int>& lengths,
                                     const std::vector<Int>& strides,
                                     const std::vector<Int>& memory_strides) {
  std::vector<Places::Digit> digits;
  for (const std::size_t dim : order_of(strides)) {
    if (lengths[dim] > 1) digits.insert(digits.begin(), {dim, strides[dim], memory_strides[dim]});
  }
  return digits;
}

}  // namespace fftsmith
