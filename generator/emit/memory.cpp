#include "generator/emit/memory.hpp"

#include <algorithm>

#include "generator/emit/casts.hpp"
#include "generator/emit/place_text.hpp"
#include "generator/model/format.hpp"

namespace fftsmith {

void add_buffer(Draft& draft, const std::string& pointer, const std::string& name, const Side& side,
                Precision precision, bool imaginary, bool is_unaliased) {
  const argument::Memory memory{side.buffer, imaginary};
  draft.add_parameter(format("{} {}{}", pointer, is_unaliased ? "restrict " : "", name), memory);
  draft.add_parameter(format("const long {}_offset", name),
                      argument::Offset{memory, side.byte_offset, side.element_bytes(precision)});
  draft.add_field(
      pointer, name,
      side.callback != nullptr && !side.places ? name : format("{0} + {0}_offset", name));
}

Memory::Memory(Draft& draft, const Port& port, bool may_alias)
    : Port(port),
      draft_(draft),
      space_(side.buffer == Buffer::local                              ? "__local"
             : draft.name_of(side) != "in" || side.callback != nullptr ? "__global"
                                                                       : "__global const") {
  const std::string element = side.encoding         ? type(side.scalars())
                              : side.scalars() == 2 ? "pair_t"
                                                    : "real_t";
  const std::string pointer = format("{} {}*", space_, element);
  if (side.buffer == Buffer::local) {
    for (int plane = 0; plane < planes(); ++plane) {
      const auto add = side.cluster_size > 1 ? &Draft::add_cluster_array : &Draft::add_local_array;
      (draft.*add)(element, name(plane), side.group_elements,
                   side.element_bytes(problem.precision));
      draft.add_field(pointer, name(plane), name(plane));
    }
    return;
  }
  if (const std::string& space = draft.function_space(); !space.empty()) {
    space_.replace(0, std::string_view("__global").size(), space);
    draft.add_field(format("{} {}*", space_, element), name(), name());
    return;
  }
  for (int plane = 0; plane < planes(); ++plane) {
    add_buffer(draft, pointer, name(plane), side, problem.precision, plane == 1,
               !may_alias && draft.is_unaliased(side));
  }
  if (side.callback == nullptr || side.places) return;
  draft.add_field("long", name() + "_offset", name() + "_offset");
  draft.add_parameter(format("__global void* {}_data", name()), argument::CallbackData{stores});
  draft.add_field("__global void*", name() + "_data", name() + "_data");
  if (const auto bytes = static_cast<Int>(side.callback->local_bytes); bytes > 0) {
    // The widest type, so that the callback may cast it to any.
    draft.add_local_array("long16", name() + "_local", ceil_div(bytes, 128), 128);
    draft.add_field("__local void*", name() + "_local", name() + "_local");
  }
}

std::string Memory::name(int plane) const {
  return draft_.name_of(side) + (plane == 1 ? "_imag" : "");
}

std::string Memory::base(int plane) const { return "io->" + name(plane); }

std::string Memory::type(Int width) const {
  return memory_type(side.type(problem.precision), static_cast<int>(width));
}

std::string Memory::pointer(const std::string& pointee, int plane, const std::string& at) const {
  const std::string address = format("{} + {}", base(plane), at);
  return pointee == type(side.scalars()) ? address
                                         : format("({} {}*)({})", space_, pointee, address);
}

std::string Memory::in_place(Int width, int plane, const std::string& at, bool may_be_packed) {
  if (width == side.scalars()) return format("{}[{}]", base(plane), at);
  // Compilers for CPUs take vloadn() of narrow scalars apart, but not a packed struct.
  if (!may_be_packed || scalar_bytes(side.type(problem.precision)) >= 4) return {};
  draft_.declare(
      format("typedef struct __attribute__((packed)) {{ {0} v; }} fftsmith_{0}_t;", type(width)));
  return format("({})->v", pointer(format("fftsmith_{}_t", type(width)), plane, at));
}

std::string Memory::read(Int width, int plane, const std::string& at, const std::string& aligned) {
  if (std::string value = in_place(width, plane, at, aligned.empty()); !value.empty()) return value;
  std::string anywhere = format("vload{}(0, {})", width, pointer(type(1), plane, at));
  if (aligned.empty()) return anywhere;
  return format("{} ? *{}\n    : {}", aligned, pointer(type(width), plane, at), anywhere);
}

std::string Memory::write(Int width, int plane, const std::string& at, const std::string& value,
                          const std::string& aligned) {
  if (const std::string target = in_place(width, plane, at, aligned.empty()); !target.empty())
    return format("{} = {};", target, value);
  std::string anywhere = format("vstore{}({}, 0, {});", width, value, pointer(type(1), plane, at));
  if (aligned.empty()) return anywhere;
  return format("if ({}) *{} = {};\nelse {}", aligned, pointer(type(width), plane, at), value,
                anywhere);
}

std::string Memory::decoded(Int width, const std::string& numbers) {
  if (!side.encoding) return numbers;
  const auto [from, bias, rounds] = *side.encoding;
  const double whole = integer_bias(from, bias);
  const std::string value = converted(from, scalar_of(problem.precision), static_cast<int>(width),
                                      numbers, draft_, whole);
  return bias == whole ? value : format("{} - {}", value, draft_.real(bias - whole));
}

std::string Memory::encoded(Int width, const std::string& value) {
  if (!side.encoding) return value;
  const auto [to, bias, rounds] = *side.encoding;
  const double whole = integer_bias(to, bias);
  const std::string biased =
      bias == whole ? value : format("{} + {}", value, draft_.real(bias - whole));
  const Scalar real = scalar_of(problem.precision);
  const auto count = static_cast<int>(width);
  return converted(real, to, count, rounds ? rounded(real, count, biased, draft_) : biased, draft_,
                   whole);
}

Statements Memory::access() {
  if (side.places) return at_place();
  if (side.callback != nullptr) return by_callback();
  if (side.cluster_size > 1) return in_cluster();
  const std::string at =
      draft_.holders() > 0 ? format("(uint)(at - (index_t)get_local_id(0)) / {}", draft_.holders())
                           : "at";
  return stores ? store_at(at) : Statements{format("return {};", value_at(at))};
}

std::string Memory::value_at(const std::string& at) {
  const Int width = side.scalars();
  const auto get = [&](int plane) { return decoded(width, read(width, plane, at)); };
  return width == 2 ? get(0) : format("(pair_t)({}, {})", get(0), planes() == 2 ? get(1) : "0");
}

Statements Memory::store_at(const std::string& at) {
  const Int width = side.scalars();
  const auto put = [&](int plane, const char* value) {
    return write(width, plane, at, encoded(width, value));
  };
  if (width == 2) return {put(0, "v")};
  return {put(0, "v.x"), planes() == 2 ? put(1, "v.y") : ""};
}

Statements Memory::at_place() {
  const Places& places = *side.places;
  Statements text = place_statements(draft_, places);
  const bool is_plain = std::ranges::all_of(places.digits, [](const Places::Digit& digit) {
    return digit.stride == digit.memory_stride;
  });
  const std::string at = is_plain ? "at" : offset_of_place(places);
  const std::string scaling =
      places.scale == 1 ? ""
                        : format("v *= {};", draft_.real(stores ? 1 / places.scale : places.scale));
  const char* const value = side.format == Format::real ? "v.x" : "v";
  const std::string call =
      format("{} = {};", value,
             call_at_place(draft_, stores ? "on_store" : "on_load", *side.callback, value));
  Statements rest =
      stores ? store_at(at)
             : Statements{format("pair_t v = {};", value_at(at)), scaling, call, "return v;"};
  if (stores) rest.insert(rest.begin(), {call, scaling});
  text.insert(text.end(), rest.begin(), rest.end());
  return text;
}

Statements Memory::in_cluster() {
  const bool is_pair = side.scalars() == 2;
  const bool is_single = problem.precision == Precision::float32;
  const std::string kind =
      format("shared::cluster{}.f{}", is_pair ? ".v2" : "", is_single ? 32 : 64);
  const std::string operands =
      format(fmt::runtime(is_pair ? R"("{0}{1}"(v.x), "{0}{1}"(v.y))" : R"("{0}{1}"(v.x))"),
             stores ? "" : "=", is_single ? 'f' : 'd');
  const std::string address = format(R"("r"({}({}, at)))", draft_.use("cluster_address"), base());
  const std::string element = format("{}[at]", base());
  const char* const value = is_pair ? "v" : "v.x";
  return {stores ? "" : "pair_t v = 0;",
          "#ifdef FFTSMITH_PTX",
          stores ? format(R"(__asm__ volatile("st.{} [%0], {};" : : {}, {});)", kind,
                          is_pair ? "{%1, %2}" : "%1", address, operands)
                 : format(R"(__asm__ volatile("ld.{} {};" : {} : {});)", kind,
                          is_pair ? "{%0, %1}, [%2]" : "%0, [%1]", operands, address),
          "#else",
          stores ? format("{} = {};", element, value) : format("{} = {};", value, element),
          "#endif",
          stores ? "" : "return v;"};
}

Statements Memory::by_callback() {
  Statements arguments{base()};
  if (planes() == 2) arguments.push_back(base(1));
  arguments.push_back(format("{0}_offset + at, {0}_data", base()));
  if (stores)
    arguments.emplace_back(side.scalars() == 2 ? "v" : planes() == 2 ? "v.x, v.y" : "v.x");
  if (side.callback->local_bytes > 0) arguments.push_back(base() + "_local");
  const std::string call =
      format("fftsmith_{}({})", stores ? "store" : "load", fmt::join(arguments, ", "));
  if (stores) return {call + ";"};
  return {
      format("return {};", side.format == Format::real ? format("(pair_t)({}, 0)", call) : call)};
}

}  // namespace fftsmith
