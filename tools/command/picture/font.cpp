#include "tools/command/picture/font.hpp"

#include <array>
#include <cstddef>
#include <string_view>

namespace fftsmith::tools::font {
namespace {

/// Glyphs side by side, a column apart.
struct Strip {
  std::string_view characters;
  std::array<std::string_view, height> rows;
};

// clang-format off
constexpr std::array<Strip, 3> strips{{
    {"0123456789-+.()",
     {" ###    #    ###  ####     #  #####  ###  #####  ###   ###                       #   #   ",
      "#   #  ##   #   #     #   ##  #     #         # #   # #   #         #           #     #  ",
      "#   # # #       #     #  # #  #     #        #  #   # #   #         #          #       # ",
      "#   #   #     ##   ###  #  #  ####  ####     #   ###   ####  #### #####        #       # ",
      "#   #   #    #        # #####     # #   #   #   #   #     #         #          #       # ",
      "#   #   #   #         #    #      # #   #   #   #   #     #         #          #       # ",
      " ###  ##### ##### ####     #  ####   ###    #    ###   ###                #     #     #  ",
      "                                                                                 #   #   ",
      "                                                                                         "}},
    {"BCFHLTacdeh",
     {"####   #### ##### #   # #     #####                 #       #    ",
      "#   # #     #     #   # #       #                   #       #    ",
      "#   # #     #     #   # #       #    ###   ####  ####  ###  #### ",
      "####  #     ####  ##### #       #       # #     #   # #   # #   #",
      "#   # #     #     #   # #       #    #### #     #   # ##### #   #",
      "#   # #     #     #   # #       #   #   # #     #   # #     #   #",
      "####   #### #     #   # #####   #    ####  ####  ####  #### #   #",
      "                                                                 ",
      "                                                                 "}},
    {"ilmnqrsuvyz",
     {"  #    ##                                                        ",
      "        #                                                        ",
      " ##     #   ####  ####   #### # ###  #### #   # #   # #   # #####",
      "  #     #   # # # #   # #   # ##    #     #   # #   # #   #    # ",
      "  #     #   # # # #   # #   # #      ###  #   #  # #  #   #   #  ",
      "  #     #   # # # #   # #   # #         # #   #  # #  #   #  #   ",
      " ###     ## # # # #   #  #### #     ####   ####   #    #### #####",
      "                            #                             #      ",
      "                            #                          ###       "}},
}};
// clang-format on

}  // namespace

bool has_dot(char character, int x, int y) {
  for (const auto& [characters, rows] : strips) {
    const std::size_t place = characters.find(character);
    if (place == std::string_view::npos) continue;
    const std::string_view row = rows.at(static_cast<std::size_t>(y));
    return row.at(place * (width + 1) + static_cast<std::size_t>(x)) == '#';
  }
  return false;
}

}  // namespace fftsmith::tools::font
