#include "generator/emit/callbacks.hpp"

#include <regex>
#include <set>

#include "generator/emit/draft.hpp"

namespace fftsmith {
namespace {

/// What the pattern's one group matches, wherever the pattern does.
std::set<std::string> captures(const std::string& text, const char* pattern) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1),
          std::sregex_token_iterator()};
}

void write_entry(Writer& out, const Side& side, Precision precision, bool stores) {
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

std::string callback_prelude(const Problem& problem, const std::string& own_source) {
  const Callback* load = problem.loaded().callback;
  const Callback* store = problem.stored().callback;
  if (load == nullptr && store == nullptr) return "";
  std::string source = load != nullptr ? load->source + "\n" : "";
  if (store != nullptr && (load == nullptr || load->source != store->source))
    source += store->source + "\n";

  // Bounded, since std::regex recurses for each character that it matches.
  const std::set<std::string> their_words = captures(source, R"(\b([A-Za-z_]\w{0,255}))");
  std::set<std::string> macros = captures(source, R"(#[ \t]{0,255}define[ \t]{1,255}(\w{1,255}))");
  Writer before;
  before.line("// The user's callbacks.");
  for (const char* pattern : {R"(INLINE \w+ (\w+)\()", R"( (\w+_t);)"}) {
    for (const std::string& name : captures(own_source, pattern)) {
      if (their_words.contains(name) && macros.insert(name).second)
        before.line("#define {0} user_{0}", name);
    }
  }

  Writer after;
  after.blank();
  write_entry(after, problem.loaded(), problem.precision, false);
  write_entry(after, problem.stored(), problem.precision, true);
  for (const std::string& macro : macros) after.line("#undef {}", macro);
  after.blank();
  return before.text() + source + after.text();
}

}  // namespace fftsmith
