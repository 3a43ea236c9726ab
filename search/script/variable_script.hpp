#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "search/script/script.hpp"

namespace troupe {

/// A script that reads no index. Make one and run it many times; for one actor at a time.
/// Every run calls `checkpoint()` as it goes, and throws a `script_exception` if the script fails.
class VariableScript {
 public:
  /// Of the members of the maps in `ctx`: as they are given, or as a `HashMap` lists them.
  enum class SourceOrder : std::uint8_t { kept, hashed };

  explicit VariableScript(const Script& script);
  VariableScript(const VariableScript&) = delete;
  VariableScript& operator=(const VariableScript&) = delete;
  ~VariableScript();

  /// Sets a member of `params` for the runs that follow.
  void set(std::string_view name, double value);
  void set(std::string_view name, std::int64_t value);
  void set_null(std::string_view name);

  /// For `ScriptUse::variables`. The number is none if the script gave null.
  std::optional<double> number();
  bool test();
  std::string text();

  /// For `ScriptUse::moving_function`.
  double over_window(std::span<const double> values);
  /// For `ScriptUse::interval`.
  bool accepts_interval(std::int32_t start, std::int32_t end, std::int32_t gaps);
  /// For `ScriptUse::update`: `ctx` is an object such as {"_source": {...}, "op": "index", "_id": "1"}, which the
  /// script may change in any way. The caller checks what it has become.
  void update(Json& ctx, SourceOrder source_order = SourceOrder::kept);
  /// For `ScriptUse::update`: what the script says of `ctx`, which it may not change.
  bool holds_for(const Json& ctx);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace troupe
