#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "generator/emit/writer.hpp"

namespace fftsmith {

/// The text of a file of kernels_templates/, by its stem.
std::string_view template_text(std::string_view stem);

/// The functions of a program. Each is defined by the code that calls it, so none goes unused.
class Helpers {
 public:
  /// Returns the name to call it by: `name`, with a number if another function has that.
  std::string define(std::string_view result, const std::string& name, std::string_view parameters,
                     const Statements& body, std::string_view comment = "",
                     std::string_view specifier = "INLINE");
  /// Takes a definition from a template in the form of complex.cl, and returns its name.
  std::string use(const std::string& name);
  /// Lets use() look in another template.
  void offer(std::string_view stem) { templates_.append(template_text(stem)).push_back('\n'); }
  /// Types and macros, the first time that they are given.
  void declare(const std::string& text);

  [[nodiscard]] const std::string& text() const { return out_.text(); }
  [[nodiscard]] const std::set<std::string>& names() const { return names_; }

 private:
  Writer out_;
  std::string templates_;
  std::set<std::string> names_;
  /// For each definition or declaration, as it was asked for, its name.
  std::map<std::string, std::string> known_;
};

/// `name`, or the first of name_2, name_3 and so on that is not yet among the names. It joins them.
std::string fresh_name(const std::string& name, std::set<std::string>& names);

}  // namespace fftsmith
