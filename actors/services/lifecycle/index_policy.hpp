#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "actors/services/lifecycle/policy_actions.hpp"

namespace troupe {

/// The states that an index goes through: in each its actions run in order, and then the first transition whose
/// condition is met.
struct IndexPolicy {
  struct Retry {
    /// Before the retry of this number, from 1.
    std::int64_t wait_millis(std::int64_t number) const;

    std::int64_t count = 3;
    /// "exponential", "linear" or "constant".
    std::string backoff = "exponential";
    std::int64_t delay_millis = 60'000;
  };

  struct Action {
    const ActionKind* kind = nullptr;
    PolicyAction run;
    std::optional<std::int64_t> timeout_millis;
    Retry retry;
  };

  struct Transition {
    std::string state;
    /// None is always met.
    PolicyCondition condition;
  };

  struct State {
    /// Null where the transitions are next.
    const Action* action(std::int64_t number) const {
      return number < std::ssize(actions) ? &actions[number] : nullptr;
    }

    std::string name;
    std::vector<Action> actions;
    std::vector<Transition> transitions;
  };

  /// Takes the value of a request's `policy`, or what `json` was. Throws a 400.
  static IndexPolicy parse(const std::string& id, const Json& given);
  static IndexPolicy of(const ManagedIndex::Policy& held) { return parse(held.id, Json::parse(held.text)); }

  const State* find(std::string_view state) const;
  /// Throws a 400 if there is none.
  const State& require(std::string_view state) const;

  std::string id;
  std::string default_state;
  std::vector<State> states;
  /// As the API shows it, with the defaults.
  Json json;
};

}  // namespace troupe
