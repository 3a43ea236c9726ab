#include "cli/load/bulk_item_maker.hpp"

#include "base/json_writer.hpp"
#include "cli/input/column_names.hpp"
#include "index/segment/document.hpp"

namespace troupe {
namespace {

/// The value at a path with dots, which may also stand in a member's name.
const Json* value_at_path(const Json& object, std::string_view path) {
  if (const Json* whole = object.find(path)) return whole;
  const std::size_t dot = path.find('.');
  const Json* inner = dot == std::string_view::npos ? nullptr : object.find(path.substr(0, dot));
  return inner == nullptr ? nullptr : value_at_path(*inner, path.substr(dot + 1));
}

/// A server refuses the whole request for such an id, not just the item.
void check_id_size(std::string_view id) {
  if (id.empty()) throw illegal_argument("the id is empty");
  if (id.size() > max_id_bytes) throw illegal_argument("the id is longer than {} bytes", max_id_bytes);
}

}  // namespace

BulkItemMaker::BulkItemMaker(const LoadSource& source, const std::vector<FieldReading>& readings,
                             const LoadOptions& options, bool for_stream)
    : source_(source),
      readings_(readings),
      options_(options),
      action_(for_stream ? "create" : "index"),
      bare_action_(Json::object({{action_, Json::object()}}).dump() + '\n') {
  for (const FieldReading& reading : readings) {
    if (reading.changes_json) converted_[reading.path] = &reading;
    keys_.push_back(JsonWriter().key(reading.path).take());
  }
  if (!options.id_field.empty() && source.records > 0) id_place_ = source.place_of_id(options.id_field);
}

void BulkItemMaker::make(const InputRecord& record, OutgoingItem& item) const {
  if (!record.problem.empty()) throw illegal_argument("{}", record.problem);
  item.id.clear();
  item.lines = bare_action_;
  if (!source_.framing) return make_from_row(record, item);
  record.action.empty() ? make_from_document(record, item) : make_from_action(record, item);
}

void BulkItemMaker::start_with_id(std::string_view id, OutgoingItem& item) const {
  check_id_size(id);
  item.id = id;
  item.lines =
      JsonWriter().begin_object().begin_object(action_).field("_id", id).end_object().end_object().take() + '\n';
}

void BulkItemMaker::make_from_row(const InputRecord& row, OutgoingItem& item) const {
  if (!options_.id_field.empty()) start_with_id(row.cells[id_place_], item);
  item.lines += '{';
  for (std::size_t column = 0; column < readings_.size(); ++column) {
    const std::string& cell = row.cells[column];
    if (cell.empty()) continue;
    const FieldReading& reading = readings_[column];
    const std::string json = is_kept_as_written(reading.type) ? JsonWriter().value(cell).take() : reading.to_json(cell);
    if (!json.empty()) item.lines.append(keys_[column]).append(json) += ',';
  }
  if (item.lines.ends_with(',')) item.lines.pop_back();
  item.lines += "}\n";
}

void BulkItemMaker::make_from_document(const InputRecord& record, OutgoingItem& item) const {
  if (converted_.empty() && options_.id_field.empty()) {
    item.lines.append(record.text) += '\n';
    return;
  }
  Json document = Json::parse(record.text);
  bool has_changed = !converted_.empty();
  if (const std::string& field = options_.id_field; !field.empty()) {
    const Json* id = value_at_path(document, field);
    if (id == nullptr || !id->is_scalar()) throw illegal_argument("the document has no single value in [{}]", field);
    start_with_id(id->as_string(), item);
    if (is_reserved_path(field)) has_changed |= document.erase(field.substr(0, field.find('.')));
  }
  convert_values(document, "");
  item.lines.append(has_changed ? document.dump() : record.text) += '\n';
}

void BulkItemMaker::make_from_action(const InputRecord& record, OutgoingItem& item) const {
  auto action = read_bulk_action(record.action);
  if (!action) throw illegal_argument("the line is no action");
  if (!options_.index.empty()) action->value.erase("_index");
  // Dumps of old servers name a type, which no longer exists.
  action->value.erase("_type");
  if (const Json* id = action->value.find("_id"); id != nullptr && !id->is_null()) {
    check_id_size(item.id = id->as_string());
  } else if (action->key == "update" || action->key == "delete") {
    throw illegal_argument("[{}] needs an _id", action->key);
  }
  if (action->key == "index") action->key = action_;
  item.lines = Json::object({*action}).dump() + '\n';
  if (action->key == "update") item.lines.append(record.text) += '\n';
  if (action->key == "index" || action->key == "create") make_from_document(record, item);
}

void BulkItemMaker::convert_values(Json& value, const std::string& path) const {
  if (value.is_object()) {
    for (auto& [key, inner] : value.members())
      convert_values(inner, path.empty() ? key : fmt::format("{}.{}", path, key));
  } else if (value.is_array()) {
    for (Json& inner : value.items()) convert_values(inner, path);
  } else if (const auto found = converted_.find(path); found != converted_.end() && !value.is_null()) {
    FieldReading reading = *found->second;
    if (value.is_number()) {
      // A number in a date field is the index's to read, unless the user has called it a date.
      if (reading.type == LoadedType::decimal || (reading.type == LoadedType::date && !reading.is_requested)) return;
      reading.decimal_mark = '.';
    }
    const bool is_real = value.kind() == Json::Kind::real;
    const std::string json = reading.to_json(is_real ? fmt::format("{}", value.as_double()) : value.as_string());
    value = json.empty() ? Json() : Json::parse(json);
  }
}

}  // namespace troupe
