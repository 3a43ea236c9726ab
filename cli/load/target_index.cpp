#include "cli/load/target_index.hpp"

#include "cli/client/terminal_text.hpp"

namespace troupe {
namespace {

/// None if there is no such index. Of the indices behind an alias, the last by name is the one that a rollover made.
std::optional<MappedFields> fields_in_index(const ServerClient& client, const std::string& index) {
  try {
    const Json reply = client.ask("GET", index_path(index) + "/_mapping");
    const JsonMember* last = nullptr;
    for (const JsonMember& member : reply.members()) {
      if (last == nullptr || member.key > last->key) last = &member;
    }
    return last != nullptr ? std::optional(MappedFields(reply_member(last->value, "mappings"))) : std::nullopt;
  } catch (const Error& error) {
    if (!error.is(missing_index)) throw;
    return std::nullopt;
  }
}

/// Or the data stream, where a template makes one of this name.
void create_target(const ServerClient& client, const std::string& path) {
  const HttpReply reply = client.send("PUT", path);
  if (reply.status == 200 || (reply.status == 400 && client.send("PUT", "/_data_stream" + path).status == 200)) return;
  client.ask("PUT", path);
}

void print_plan(const LoadPlan& plan) {
  AlignedTable table{.columns = {{"field"}, {"type"}, {"example"}}};
  for (const LoadPlan::Field& field : plan.fields) table.rows.push_back({field.path, field.type, field.example});
  fmt::print("\n");
  if (!table.rows.empty()) table.print();
  fmt::print("\n");
  for (const std::string& note : plan.notes) fmt::print("Note: {}\n", printable(note));
}

}  // namespace

LoadPlan prepare_index(const ServerClient& client, const LoadOptions& options,
                       const std::vector<const FileProfile*>& files) {
  const std::string path = index_path(options.index);
  const std::optional<MappedFields> existing = fields_in_index(client, options.index);
  LoadPlan plan(files, existing.value_or(MappedFields()), options.values);
  if (existing) {
    plan.notes.push_back(fmt::format("[{}] exists, and is added to", options.index));
  } else {
    // It starts without a mapping, so that what an index template says comes first.
    create_target(client, path);
    plan = LoadPlan(files, fields_in_index(client, options.index).value_or(MappedFields()), options.values);
  }
  if (!plan.new_properties.members().empty()) {
    client.ask("PUT", path + "/_mapping", Json::object({{"properties", plan.new_properties}}));
  }
  print_plan(plan);
  return plan;
}

bool is_data_stream(const ServerClient& client, const std::string& name) {
  return !name.empty() && client.send("GET", "/_data_stream" + index_path(name)).status == 200;
}

}  // namespace troupe
