#include "actors/services/lifecycle/snapshot_policy.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "actors/services/lifecycle/named_snapshot.hpp"
#include "actors/services/lifecycle/policy_conditions.hpp"
#include "base/glob.hpp"
#include "base/glob_set.hpp"
#include "base/json_fields.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

constexpr const char* policy_note = "sm_policy";

SnapshotPolicy::Workflow take_workflow(JsonFields& fields, const std::optional<SnapshotPolicy::Workflow>& otherwise) {
  const Json* schedule = otherwise ? fields.take("schedule") : &fields.require("schedule");
  SnapshotPolicy::Workflow workflow{schedule == nullptr && otherwise ? otherwise->schedule
                                                                     : Schedule::parse(*schedule)};
  if (const Json* limit = fields.take("time_limit")) workflow.limit_millis = policy_millis(*limit, "time_limit");
  return workflow;
}

void read_expiry(SnapshotPolicy& policy, const Json& condition) {
  JsonFields fields(condition, "condition");
  const Json* age = fields.take("max_age");
  const auto count = fields.take_int("max_count");
  policy.min_count = fields.take_int("min_count").value_or(1);
  fields.finish();
  if (age == nullptr && !count) throw illegal_argument("Please provide [max_age] or [max_count].");
  if (age != nullptr) policy.max_age_millis = policy_millis(*age, "max_age");
  if (count) policy.max_count = *count;
  if (policy.min_count < 1) throw illegal_argument("[min_count] should be bigger than 0.");
  if (policy.max_count < policy.min_count) throw illegal_argument("[max_count] must not be less than [min_count].");
}

void read_snapshot_config(SnapshotPolicy& policy, const Json& config) {
  JsonFields fields(config, "snapshot_config");
  BackupRequest& request = policy.request;
  request.repository = fields.require("repository").as_string();
  if (const Json* indices = fields.take("indices")) request.indices = absl::StrJoin(indices->as_strings(), ",");
  request.ignore_unavailable = fields.take_bool("ignore_unavailable").value_or(false);
  request.with_global_state = fields.take_bool("include_global_state").value_or(true);
  // It allows a snapshot that lacks shards; one is whole here, or fails.
  fields.take_bool("partial");
  if (const Json* notes = fields.take("metadata")) request.notes = notes->members();
  request.notes[policy_note] = policy.name;
  policy.date_format = DateFormat(fields.take_string("date_format").value_or("yyyy-MM-dd'T'HH:mm:ss"));
  const std::string zone = fields.take_string("timezone").value_or("UTC");
  policy.zone = TimeZone::parse(fields.take_string("date_format_timezone").value_or(zone));
  fields.finish();
}

}  // namespace

SnapshotPolicy SnapshotPolicy::parse(const std::string& name, const Json& given) {
  JsonFields fields(given, "policy");
  SnapshotPolicy policy{.name = name, .enabled = fields.take_bool("enabled").value_or(true), .json = Json::object()};
  if (fields.take("notification") != nullptr)
    throw illegal_argument("[notification] is not supported; a failure is logged, and shown by [_explain]");
  // These are in a policy that has been read from a server.
  for (const char* shown : {"name", "schema_version", "schedule", "last_updated_time", "enabled_time"})
    fields.take(shown);
  policy.json["description"] = fields.take_string("description").value_or("");
  if (const Json* creation = fields.take("creation")) {
    JsonFields parts(*creation, "creation");
    const Workflow& workflow = policy.creation.emplace(take_workflow(parts, std::nullopt));
    parts.finish();
    (policy.json["creation"] = *creation)["schedule"] = workflow.schedule.to_json();
  }
  if (const Json* deletion = fields.take("deletion")) {
    JsonFields parts(*deletion, "deletion");
    const Workflow& workflow = policy.deletion.emplace(take_workflow(parts, policy.creation));
    read_expiry(policy, parts.require("condition"));
    policy.foreign_patterns = split_list(parts.take_string("snapshot_pattern").value_or(""));
    parts.finish();
    (policy.json["deletion"] = *deletion)["schedule"] = workflow.schedule.to_json();
    policy.json["deletion"]["condition"]["min_count"] = policy.min_count;
  }
  read_snapshot_config(policy, policy.json["snapshot_config"] = fields.require("snapshot_config"));
  fields.finish();
  if (!policy.creation && !policy.deletion) throw illegal_argument("a policy needs a [creation] or a [deletion]");
  if (std::ranges::any_of(policy.foreign_patterns, [](const std::string& pattern) { return pattern.starts_with('-'); }))
    throw illegal_argument("a [snapshot_pattern] cannot exclude with [-]");
  check_snapshot_name(policy.snapshot_name(0));
  return policy;
}

std::string SnapshotPolicy::snapshot_name(std::int64_t millis) const {
  std::string suffix = random_uuid();
  std::erase_if(suffix, [](char letter) { return !absl::ascii_isalnum(letter); });
  return absl::AsciiStrToLower(fmt::format("{}-{}-{:.8}", name, date_format.format_millis(millis, zone), suffix));
}

std::vector<std::string> SnapshotPolicy::expired(std::span<const BackupRecord> snapshots, std::int64_t now) const {
  const GlobSet foreign(foreign_patterns);
  std::vector<std::string> names;
  std::int64_t newer_successes = 0;
  for (std::size_t left = snapshots.size(); left > 0; --left) {
    const BackupRecord& snapshot = snapshots[left - 1];
    const Json* owner = snapshot.notes.find(policy_note);
    if ((owner == nullptr || *owner != name) && !foreign.matches(snapshot.name)) continue;
    if (snapshot.state == BackupRecord::State::in_progress) continue;
    const bool is_good = snapshot.state == BackupRecord::State::success;
    const bool is_over = newer_successes >= max_count || now - snapshot.start_millis > max_age_millis;
    if (is_over && (!is_good || newer_successes >= min_count)) names.push_back(snapshot.name);
    if (is_good) ++newer_successes;
  }
  return names;
}

}  // namespace troupe
