// Each signature of the script library is called by a scenario of `tests/e2e/reference`, whose answer OpenSearch gave.

#include <absl/strings/ascii.h>
#include <gtest/gtest.h>

#include <cstdio>
#include <map>
#include <set>

#include "base/glob.hpp"
#include "search/script/library/library.hpp"

namespace troupe::painless {
namespace {

Json scenario_scripts() {
  const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen(LIST_SCENARIO_SCRIPTS, "r"), pclose);
  std::string text;
  for (int byte = 0; (byte = std::fgetc(pipe.get())) != EOF;) text += static_cast<char>(byte);
  return Json::parse(text);
}

std::optional<Script> compiled_for(const Json& script, ScriptUse use) {
  try {
    return Script::parse(script, nullptr, use);
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// Only a search can give a script the receivers of these.
bool needs_search(const Builtin& builtin) {
  return builtin.receivers.types == types(Type::interval) ||
         std::ranges::any_of(field_builtins(), [&](const Builtin& other) { return &other == &builtin; });
}

/// The builtins that are yet to be called, by their signatures.
class Uncalled {
 public:
  Uncalled() {
    for (const Builtin* builtin : all_builtins()) {
      for (const std::string& signature : split_list(builtin->signatures, '|')) left_[signature].insert(builtin);
    }
    for (const auto& [signature, builtins] : left_) {
      if (builtins.size() > 1) ambiguous_.insert(signature);
    }
  }

  void remove_calls_of(const Json& json) {
    if (const auto script = compiled_for(json, ScriptUse::variables)) return run(*script);
    for (const ScriptUse use : {ScriptUse::score, ScriptUse::update, ScriptUse::moving_function, ScriptUse::interval}) {
      if (const auto script = compiled_for(json, use)) return read(script->program());
    }
  }

  std::string text() const {
    std::string lines;
    for (const auto& [signature, builtins] : left_) {
      for (const Builtin* builtin : builtins) lines += fmt::format("{} {}\n", signature, builtin->receivers.classes);
    }
    return lines;
  }

 private:
  /// Which builtin a method is depends on its receiver, so a script that needs no document is run.
  void run(const Script& script) {
    read_static_calls(script.program());
    Machine machine(script);
    machine.observer = [&](const Builtin& builtin, std::string_view name, std::size_t arity) {
      left_[fmt::format("{}/{}", name, arity)].erase(&builtin);
    };
    try {
      machine.run([&] { machine.result(); });
    } catch (const Error&) {
      // It is written for a place that gives it more `params`, or is meant to fail.
      read(script.program());
    }
  }

  void read_static_calls(const Program& program) {
    for (const Node& node : program.nodes) {
      if (node.kind == Kind::builtin_call) left_[std::string(node.constant.text())].erase(node.builtin);
    }
  }

  void read(const Program& program) {
    read_static_calls(program);
    for (const Node& node : program.nodes) {
      if (node.kind != Kind::method_call && node.kind != Kind::member) continue;
      std::string signature = fmt::format("{}/{}", node.constant.text(), node.operands.size() - 1);
      if (node.kind == Kind::member)
        signature = fmt::format("get{}{}", absl::ascii_toupper(signature[0]), signature.substr(1));
      const bool certain = node.kind == Kind::method_call && !ambiguous_.contains(signature);
      std::erase_if(left_[signature], [&](const Builtin* builtin) { return certain || needs_search(*builtin); });
    }
  }

  std::map<std::string, std::set<const Builtin*>> left_;
  std::set<std::string> ambiguous_;
};

TEST(ScriptLibrary, HasNoMethodThatNoScenarioCalls) {
  Uncalled uncalled;
  const Json scripts = scenario_scripts();
  for (const Json& script : scripts.items()) uncalled.remove_calls_of(script);
  EXPECT_TRUE(uncalled.text().empty()) << uncalled.text();
}

}  // namespace
}  // namespace troupe::painless
