#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>

#include "fftsmith/tuning.hpp"
#include "generator/model/fail.hpp"
#include "generator/plan/choices.hpp"
#include "generator/tuning/least_squares.hpp"
#include "generator/tuning/record_json.hpp"

namespace fftsmith {
namespace {

/// Fewer cannot be divided into some to fit and some to judge by.
constexpr std::size_t least_shapes = 2;
/// A race of fewer says little of how well the model chooses.
constexpr std::size_t least_entrants = 4;

/// The kernels that were timed for one shape.
struct Race {
  struct Entrant {
    KernelChoice choice;
    Workload work;
    double microseconds;
  };
  KernelShape shape;
  std::vector<Entrant> entrants{};

  [[nodiscard]] double best() const {
    return std::ranges::min_element(entrants, {}, &Entrant::microseconds)->microseconds;
  }
};

using Races = std::vector<const Race*>;

KernelShape shape_from(const Json& kernel) {
  const auto access_from = [](const Json& side) {
    const auto pattern = std::ranges::find(pattern_words, side.at("neighbours").get<std::string>());
    Access access{.pattern = pattern == pattern_words.end()
                                 ? Access::Pattern::scattered
                                 : static_cast<Access::Pattern>(pattern - pattern_words.begin()),
                  .axis = side.value("axis", std::size_t{0}),
                  .run = count_from(side.at("run")),
                  .element_bytes = count_from(side.at("element_bytes")),
                  .lines_adjoin = side.value("lines_adjoin", false),
                  .aligned = !side.value("unaligned", false),
                  .uniform = !side.value("by_position", false),
                  .has_alias = side.value("joins", false),
                  .traffic = as_real(count_from(side.value("sixteenths", Json(16U)))) / 16};
    access.shares_cache_set = side.value("shares_cache_set", false);
    return access;
  };
  const KernelRole role = role_from(kernel);
  if (std::ranges::count(precision_words, kernel.at("precision").get<std::string>()) == 0)
    throw std::invalid_argument("its precision is neither single nor double");
  return {kernel.at("precision") == precision_words[0] ? Precision::float32 : Precision::float64,
          role.lengths,
          role.real,
          role.mirrored,
          role.convolves,
          role.twiddled,
          count_from(kernel.at("lines")),
          access_from(kernel.at("in")),
          access_from(kernel.at("out"))};
}

struct Log {
  std::optional<DeviceProfile> profile;
  std::map<KernelShape, Race> races;

  void add(const Json& line) {
    if (line.contains("profile")) {
      const DeviceProfile next = parse_profile(one_line(line.at("profile")), "its profile");
      if (profile && next.name != profile->name)
        throw std::invalid_argument("it is of another device than those before it");
      profile = next;
      return;
    }
    if (!profile) throw std::invalid_argument("no profile comes before it");
    if (line.contains("failure")) return;
    const KernelShape shape = shape_from(line.at("kernel"));
    const KernelChoice choice = choice_from(line);
    const double time = line.at("microseconds");
    double points = 1;
    for (const Int length : shape.lengths) points *= as_real(length);
    if (shape.lengths.empty() || points > as_real(profile->local_bytes) || !(time >= 1e-3) ||
        !is_valid_choice(shape, choice, *profile))
      throw std::invalid_argument("its kernel cannot have run on the device");
    races.try_emplace(shape, Race{shape})
        .first->second.entrants.push_back({choice, workload_of(shape, choice.axes), time});
  }
};

Log parse_log(std::string_view text) {
  Log log;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.find_first_not_of(" \t\r") == std::string_view::npos) continue;
    try {
      log.add(Json::parse(line, [](int depth, auto, auto&) { return depth < 8; }));
    } catch (const std::exception& error) {
      fail(ErrorCode::invalid_tuning, "line {} of the log cannot be used: {}", number,
           error.what());
    }
  }
  // The last profile is the one to fit. An earlier one may have allowed more.
  for (auto& [shape, race] : log.races) {
    std::erase_if(race.entrants, [&log, &shape = shape](const Race::Entrant& entrant) {
      return !is_valid_choice(shape, entrant.choice, log.profile.value());
    });
  }
  std::erase_if(log.races, [](const auto& entry) { return entry.second.entrants.empty(); });
  return log;
}

/// The numbers of a profile that are fitted: first the device's rates, then the coefficients.
constexpr std::size_t rate_count = 3;
std::vector<double*> numbers_of(DeviceProfile& profile) {
  std::vector<double*> numbers{&profile.operations_per_cycle, &profile.bytes_per_cycle,
                               &profile.double_slowdown};
  for (auto& [name, value] : profile.costs) numbers.push_back(&value);
  return numbers;
}

/// Each is multiplied by the exponential of its change, and so stays positive.
DeviceProfile changed(DeviceProfile profile, const Vector& changes) {
  const std::vector<double*> numbers = numbers_of(profile);
  for (std::size_t i = 0; i < numbers.size(); ++i)
    *numbers[i] = std::clamp(*numbers[i] * std::exp(changes[i]), 1e-6, 1e6);
  return profile;
}

double weighted_mean(const Vector& values, const Vector& weights) {
  return std::inner_product(values.begin(), values.end(), weights.begin(), 0.0) /
         std::accumulate(weights.begin(), weights.end(), 0.0);
}

double mean(const Vector& values) {
  return values.empty() ? 0 : weighted_mean(values, Vector(values.size(), 1));
}

/// The logarithm of each entrant's modelled cycles over its time. Timers leave out the launch.
Vector errors_of(const Race& race, const CostModel& model) {
  Vector errors;
  for (const auto& [choice, work, microseconds] : race.entrants) {
    const Int groups = ceil_div(race.shape.lines, choice.lines);
    errors.push_back(std::log(model.work_cycles(race.shape, choice, work, groups) / microseconds));
  }
  return errors;
}

/// The logarithm of the time of the model's favourite over that of the winner. With some `doubt`,
/// the entrants that it rates within about that share of the favourite count too.
double loss_of(const Race& race, const Vector& errors, double doubt) {
  Vector lags;
  Vector ratings;
  const double best = race.best();
  for (std::size_t i = 0; i < errors.size(); ++i) {
    lags.push_back(std::log(race.entrants[i].microseconds / best));
    ratings.push_back(lags[i] + errors[i]);
  }
  const double lowest = std::ranges::min(ratings);
  for (double& rating : ratings) rating = std::exp((lowest - rating) / doubt);
  return weighted_mean(lags, ratings);
}

/// The order within a race chooses kernels, above all near its front; the level of a race chooses
/// between strategies. The level of all races together is only the device's clock.
Vector residuals_of(const Races& races, const CostModel& model) {
  constexpr double level_weight = 0.5;
  constexpr double loss_weight = 0.5;
  constexpr double doubt = 0.005;
  // Errors beyond this count in proportion, not squared: no model foresees a compiler's spills.
  constexpr double outlying = 0.05;
  const auto tamed = [](double error) {
    return error / std::sqrt(std::hypot(1.0, error / outlying));
  };
  Vector residuals;
  Vector levels;
  for (const Race* race : races) {
    const Vector errors = errors_of(*race, model);
    Vector weights;
    const double best = race->best();
    for (const Race::Entrant& entrant : race->entrants)
      weights.push_back(std::pow(best / entrant.microseconds, 4));
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    const double level = weighted_mean(errors, weights);
    for (std::size_t i = 0; i < errors.size(); ++i)
      residuals.push_back(tamed(errors[i] - level) * std::sqrt(weights[i] / total));
    levels.push_back(level);
    // The small term keeps the root's slope finite.
    residuals.push_back(loss_weight * std::sqrt(loss_of(*race, errors, doubt) + 1e-3));
  }
  const double clock = mean(levels);
  for (const double level : levels) residuals.push_back(level_weight * tamed(level - clock));
  return residuals;
}

DeviceProfile fitted(const Races& races, DeviceProfile start) {
  // What it costs to change a number e-fold. It keeps those in place that the times say little of.
  constexpr double rate_inertia = 0.01;
  constexpr double coefficient_inertia = 0.08;
  const auto residuals = [&](const Vector& changes) {
    Vector all = residuals_of(races, CostModel(changed(start, changes)));
    for (std::size_t i = 0; i < changes.size(); ++i)
      all.push_back(changes[i] * (i < rate_count ? rate_inertia : coefficient_inertia));
    return all;
  };
  return changed(start, least_squares(residuals, Vector(numbers_of(start).size())));
}

/// How well a model does on some races.
struct Marks {
  Vector errors;
  /// The logarithm of the time of each race's favourite over that of its winner.
  Vector losses;

  void add(const Races& races, const DeviceProfile& profile) {
    const CostModel model(profile);
    Vector found;
    for (const Race* race : races) {
      const Vector own = errors_of(*race, model);
      found.insert(found.end(), own.begin(), own.end());
      if (own.size() >= least_entrants) losses.push_back(loss_of(*race, own, 1e-9));
    }
    const double clock = mean(found);
    for (const double error : found) errors.push_back(std::abs(error - clock));
  }
};

double rounded(double value) { return Json::parse(fmt::format("{:.4}", value)); }

}  // namespace

std::string fit_profile(std::string_view log) {
  const Log read = parse_log(log);
  if (!read.profile || read.races.size() < least_shapes) {
    fail(ErrorCode::invalid_argument,
         "a fit needs the times of {} shapes of kernel or more; the log has {}", least_shapes,
         read.races.size());
  }
  const DeviceProfile start = CostModel(*read.profile).profile();
  Races all;
  std::array<Races, 2> halves;
  for (const auto& [shape, race] : read.races) {
    halves.at(all.size() % 2).push_back(&race);
    all.push_back(&race);
  }
  // Each half is judged by a fit that has not seen it.
  Marks before;
  Marks after;
  for (std::size_t half = 0; half < 2; ++half) {
    before.add(halves.at(half), start);
    after.add(halves.at(half), fitted(halves.at(1 - half), start));
  }

  DeviceProfile profile = fitted(all, start);
  for (double* number : numbers_of(profile)) *number = rounded(*number);
  const auto ratio = [](const Vector& logarithms) { return rounded(std::exp(mean(logarithms))); };
  auto object = nlohmann::ordered_json::parse(print_profile(profile));
  object["fit"] = {{"shapes", all.size()},
                   {"kernels", before.errors.size()},
                   {"error_before", ratio(before.errors)},
                   {"error_after", ratio(after.errors)},
                   {"loss_before", ratio(before.losses)},
                   {"loss_after", ratio(after.losses)}};
  return object.dump(2) + "\n";
}

}  // namespace fftsmith
