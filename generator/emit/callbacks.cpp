
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "generator/emit/casts.hpp"
#include "generator/emit/draft.hpp"
#include "generator/model/callback_source.hpp"

namespace fftsmith {
namespace {

/// For a callback that is told a place.
void write_entry(Writer& out, const char* role, const Callback& callback, Precision precision,
                 bool is_real) {
  const std::string value = scalar_type(precision) + (is_real ? "" : "2");
  std::string parameters;
  std::string arguments;
  for (const auto& [name, type] : parameters_of(callback)) {
    parameters += fmt::format(", {} given_{}", type ? memory_type(*type) : "__global void*", name);
    arguments += ", given_" + name;
  }
  const auto entry =
      out.block("static {0} fftsmith_{1}({0} fftsmith_value, fftsmith_place fftsmith_at{2})", value,
                role, parameters);
  out.line("return {}(fftsmith_value, fftsmith_at{}){}", callback.name, arguments,
           is_real ? ";" : ".xy;  // The value is complex, so this must be a " + value + ".");
}

void write_entry(Writer& out, const Side& side, Precision precision, bool stores) {
  if (side.places)
    return write_entry(out, stores ? "on_store" : "on_load", *side.callback, precision,
                       side.format == Format::real);
  if (side.callback == nullptr) return;
  const std::string scalar = scalar_type(precision);
  const std::string value = side.format == Format::real ? scalar : scalar + "2";
  const bool planar = side.format == Format::planar;

  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  const auto pass = [&](const std::string& type, const std::string& name) {
    arguments.push_back("fftsmith_" + name);
    parameters.push_back(type + " " + arguments.back());
  };
  pass("__global void*", "memory");
  if (planar) pass("__global void*", "imag");
  pass("long", "index");
  pass("__global void*", "data");
  if (stores) pass(planar ? scalar : value, "value");
  if (stores && planar) pass(scalar, "value_imag");
  if (side.callback->local_bytes > 0) pass("__local void*", "local");

  const auto entry = out.block("static {} fftsmith_{}({})", stores ? "void" : value,
                               stores ? "store" : "load", fmt::join(parameters, ", "));
  // A scalar would otherwise fill both parts without a word. The compiler's log quotes the line.
  const bool returns_pair = !stores && side.format != Format::real;
  out.line("{}{}({}){}", stores ? "" : "return ", side.callback->name, fmt::join(arguments, ", "),
           returns_pair ? ".xy;  // The input is complex, so this must be a " + value + "." : ";");
}

}  // namespace

CallbackText callback_text(const Side& loaded, const Side& stored, const FilterSpectrum* filter,
                           Precision precision, const std::set<std::string>& own_names,
                           Int first_line) {
  const std::array callbacks{std::pair(loaded.callback, "load"),
                             std::pair(filter != nullptr ? filter->callback : nullptr, "spectrum"),
                             std::pair(stored.callback, "store")};
  std::set<std::string_view> seen;
  CallbackText whole;
  std::string sources;
  std::set<std::string> macros;
  std::set<std::string> clashes;
  for (const auto& [callback, role] : callbacks) {
    if (callback == nullptr || !seen.insert(callback->source).second) continue;
    // The blank line ends a last line that is spliced to the next.
    sources += fmt::format("#line 1 \"{} callback\"\n{}\n\n", role, callback->source);
    CallbackSource source(*callback);
    std::ranges::set_intersection(source.names, own_names, std::inserter(clashes, clashes.end()));
    macros.merge(source.macros);
    whole.includes_files = whole.includes_files || source.includes_files;
  }
  if (seen.empty()) return {};

  Writer before;
  for (const Places* places : {loaded.places.get(), stored.places.get(),
                               filter != nullptr ? filter->places.get() : nullptr}) {
    if (places != nullptr && before.text().empty())
      before.line("typedef struct {{ long member, index[{0}], length[{0}]; }} fftsmith_place;\n",
                  places->rank);
  }
  before.line("// The user's callbacks.");
  // A real barrier would undo the guard against pocl 7.1's second work-item.
  if (loaded.synchronizes || stored.synchronizes)
    before.line("#undef barrier\n#define barrier mem_fence  // A lone work-item waits for nobody.");
  for (const std::string& name : clashes) {
    if (macros.insert(name).second) before.line("#define {0} user_{0}", name);
  }
  whole.text = before.text() + sources;

  Writer after;
  after.line("#line {} \"fftsmith\"", first_line + std::ranges::count(whole.text, '\n') + 1);
  write_entry(after, loaded, precision, false);
  write_entry(after, stored, precision, true);
  if (filter != nullptr) write_entry(after, "on_spectrum", *filter->callback, precision, false);
  for (const std::string& macro : macros) after.line("#undef {}", macro);
  after.blank();
  whole.text += after.text();
  return whole;
}

}  // namespace fftsmith
