#include "actors/cluster/state/placement.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/json_fields.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

constexpr std::string_view copy_state_names[] = {"started", "leaving", "recovering", "emptying", "absent"};

ShardCopy::State copy_state_named(const std::string& name) {
  const auto* state = std::ranges::find(copy_state_names, name);
  if (state == std::end(copy_state_names)) throw illegal_state("a copy has the unknown state {}", Json(name).dump());
  return static_cast<ShardCopy::State>(state - copy_state_names);
}

/// Format 1 has a list for each copy, and "in_sync" as a state.
ShardCopy copy_of_format_1(const Json::Array& parts) {
  const bool in_sync = parts.at(1).string() == "in_sync";
  const auto state = in_sync ? ShardCopy::State::started : copy_state_named(parts.at(1).string());
  return {parts.at(0).string(),
          state,
          in_sync,
          parts.at(2).string(),
          parts.at(3).string(),
          parts.at(4).as_long(),
          state == ShardCopy::State::absent};
}

ShardCopy copy_from_json(const Json& json) {
  if (json.is_array()) return copy_of_format_1(json.items());
  JsonFields fields(json, "copy");
  return {fields.require("node").string(),
          copy_state_named(fields.require("state").string()),
          fields.require("in_sync") == true,
          fields.require("allocation").string(),
          fields.require("incarnation").string(),
          fields.take_long("absent_since").value_or(0),
          fields.take_bool("awaited").value_or(false),
          fields.take_string("replaces").value_or(""),
          fields.take_string("failure").value_or(""),
          fields.take_string("trouble").value_or("")};
}

Json copy_to_json(const ShardCopy& copy) {
  Json json = Json::object({{"node", copy.node},
                            {"state", copy_state_names[static_cast<std::size_t>(copy.state)]},
                            {"in_sync", copy.in_sync},
                            {"allocation", copy.allocation},
                            {"incarnation", copy.incarnation}});
  if (copy.absent_since_millis != 0) json["absent_since"] = copy.absent_since_millis;
  if (copy.awaited) json["awaited"] = true;
  if (!copy.replaces.empty()) json["replaces"] = copy.replaces;
  if (!copy.failure.empty()) json["failure"] = copy.failure;
  if (!copy.trouble.empty()) json["trouble"] = copy.trouble;
  return json;
}

}  // namespace

void ShardCopy::assign_to(const std::string& process) {
  if (state != State::emptying) state = State::recovering;
  allocation = random_uuid();
  incarnation = process;
  absent_since_millis = 0;
  awaited = false;
  trouble.clear();
}

ShardPlacement ShardPlacement::from_json(const Json& json) {
  JsonFields fields(json, "placement");
  ShardPlacement shard{.primary_term = fields.require("term").as_long(),
                       .primary = fields.require("primary").string(),
                       .closed = fields.take_bool("closed").value_or(false),
                       .blank = fields.take_bool("blank").value_or(false)};
  for (const Json& copy : fields.require("copies").items()) shard.copies.push_back(copy_from_json(copy));
  shard.wanted = static_cast<std::uint32_t>(fields.take_long("wanted").value_or(std::ssize(shard.copies)));
  if (const Json* why = json.find("unassigned"))
    shard.unassigned = {why->items().at(0).string(), why->items().at(1).as_long(), why->items().at(2).string()};
  return shard;
}

Json ShardPlacement::to_json() const {
  Json listed = Json::array();
  for (const ShardCopy& copy : copies) listed.push_back(copy_to_json(copy));
  return Json::object({{"term", primary_term},
                       {"primary", primary},
                       {"copies", std::move(listed)},
                       {"wanted", wanted},
                       {"closed", closed},
                       {"blank", blank},
                       {"unassigned", Json::array({unassigned.reason, unassigned.at_millis, unassigned.details})}});
}

const ShardCopy* ShardPlacement::copy_on(const std::string& node) const {
  const auto found = std::ranges::find(copies, node, &ShardCopy::node);
  return found == copies.end() ? nullptr : &*found;
}

ShardCopy* ShardPlacement::copy_on(const std::string& node) {
  return const_cast<ShardCopy*>(std::as_const(*this).copy_on(node));
}

bool ShardPlacement::is_in_sync_on(const std::string& node) const {
  const ShardCopy* copy = copy_on(node);
  return copy != nullptr && copy->in_sync;
}

bool ShardPlacement::is_led() const {
  const ShardCopy* copy = copy_on(primary);
  return copy != nullptr && copy->can_lead();
}

std::size_t ShardPlacement::count(ShardCopy::State state) const {
  return std::ranges::count(copies, state, &ShardCopy::state);
}

std::size_t ShardPlacement::active_count() const {
  return std::min<std::size_t>(wanted, std::ranges::count_if(copies, &ShardCopy::is_active));
}

std::vector<std::string> ShardPlacement::readers() const {
  std::vector<std::string> nodes;
  for (const ShardCopy& copy : copies) {
    if (copy.state == ShardCopy::State::started)
      nodes.insert(copy.node == primary ? nodes.begin() : nodes.end(), copy.node);
  }
  return nodes;
}

std::vector<std::string> ShardPlacement::fallback_readers() const {
  std::vector<std::string> nodes;
  for (const ShardCopy& copy : copies) {
    if (copy.in_sync && copy.state != ShardCopy::State::started && copy.state != ShardCopy::State::absent)
      nodes.insert(copy.failure.empty() ? nodes.begin() : nodes.end(), copy.node);
  }
  return nodes;
}

std::vector<std::string> ShardPlacement::in_sync_nodes() const {
  std::vector<std::string> nodes = readers();
  for (std::string& node : fallback_readers()) nodes.push_back(std::move(node));
  return nodes;
}

bool ShardPlacement::runs_on(const std::string& node) const {
  if (copy_on(node) == nullptr) return false;
  return !closed || count(ShardCopy::State::started) + count(ShardCopy::State::absent) < copies.size();
}

void ShardPlacement::appoint(const std::string& node) {
  primary = node;
  ++primary_term;
  for (ShardCopy& copy : copies) {
    if (copy.node != node && copy.state != ShardCopy::State::absent) copy.state = ShardCopy::State::recovering;
  }
}

ShardCopy sole_copy_on(const Member& member) {
  return {member.id, ShardCopy::State::started, true, random_uuid(), member.incarnation};
}

IndexPlacementPtr placement_on(const Member& member, std::uint32_t shard_count) {
  auto placement = std::make_shared<IndexPlacement>(shard_count);
  for (ShardPlacement& shard : *placement) shard = {.primary = member.id, .copies = {sole_copy_on(member)}};
  return placement;
}

}  // namespace troupe
