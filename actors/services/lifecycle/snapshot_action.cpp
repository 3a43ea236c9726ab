#include <absl/strings/ascii.h>

#include "actors/services/lifecycle/named_snapshot.hpp"
#include "actors/services/lifecycle/policy_actions.hpp"
#include "base/json_fields.hpp"
#include "base/time/date_format.hpp"
#include "search/templates/mustache.hpp"

namespace troupe {
namespace {

std::string index_snapshot_name(const Mustache& prefix, const ManagedIndex& record, std::int64_t millis) {
  const Json context = Json::object({{"index", record.index}, {"indexUuid", record.uuid}, {"index_uuid", record.uuid}});
  return fmt::format("{}-{}", absl::AsciiStrToLower(prefix.render(Json::object({{"ctx", context}}))),
                     DateFormat("uuuu.MM.dd-HH:mm:ss.SSS").format_millis(millis));
}

}  // namespace

PolicyAction snapshot_action(JsonFields& options) {
  const std::string repository = options.require("repository").as_string();
  const std::string name = options.require("snapshot").as_string();
  const Mustache prefix(name, Mustache::Escaping::none);
  check_snapshot_name(index_snapshot_name(prefix, {.uuid = "uuid", .index = "index"}, 0));
  return [repository, name, prefix](PolicyStep& step) {
    ManagedIndex& record = step.record;
    if (record.snapshot.empty()) {
      record.unsaved = true;
      if (step.metadata().closed) throw illegal_argument("[{}] is closed", record.index);
      record.saved_at = end_of_writes(step);
      record.saved_by = Json::object({{"repository", repository}, {"snapshot", name}});
      record.snapshot = index_snapshot_name(prefix, record, step.now);
      step.save();
    }
    const BackupRequest request{
        .repository = repository,
        .name = record.snapshot,
        .indices = record.index,
        .with_global_state = false,
        .notes = Json::object({{"snapshot_created", "Index State Management"}, {"index_uuid", record.uuid}})};
    if (!ensure_snapshot(step.tools.snapshots, request))
      return ActionOutcome{fmt::format("Snapshot currently in progress [index={}]", record.index), step.next_poll()};
    record.unsaved = false;
    return ActionOutcome{fmt::format("Successfully created snapshot [{}] [index={}]", record.snapshot, record.index)};
  };
}

}  // namespace troupe
