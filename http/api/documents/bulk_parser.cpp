#include "http/api/documents/bulk_parser.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "actors/services/documents/document_update.hpp"
#include "actors/services/documents/validation.hpp"
#include "base/fiber.hpp"
#include "base/json_fields.hpp"
#include "http/api/documents/parameters.hpp"
#include "index/metadata/inert_options.hpp"

namespace troupe {
namespace {

std::optional<WriteAction> action_named(std::string_view name) {
  constexpr std::array<std::string_view, 4> names = {"index", "create", "update", "delete"};
  const auto* const found = std::find(names.begin(), names.end(), name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<WriteAction>(found - names.begin()));
}

bool is_line_space(char c) { return c == ' ' || c == '\t' || c == '\r'; }

/// What an action line says.
struct ActionLine {
  WriteAction action = WriteAction::index;
  std::optional<std::string_view> index;
  std::optional<std::string_view> id;
  std::optional<std::string_view> routing;
  std::optional<std::string_view> pipeline;
  std::optional<bool> require_alias;
  Versioning versioning;
  std::int64_t retry_on_conflict = 0;
  /// The value of `_source`, or null.
  const Json* fetch = nullptr;

  std::optional<std::string_view>* text_member(std::string_view key) {
    return key == "_id"        ? &id
           : key == "_index"   ? &index
           : key == "routing"  ? &routing
           : key == "pipeline" ? &pipeline
                               : nullptr;
  }
};

/// Reads, without allocating, an action line whose members are all strings of plain ASCII, as nearly all are.
class PlainActionReader {
 public:
  explicit PlainActionReader(std::string_view line) : at_(line.data()), end_(at_ + line.size()) {}

  /// False for any other line.
  bool read(ActionLine& out) {
    std::string_view key;
    if (!take('{') || !take_string(key) || !take(':') || !take('{')) return false;
    const auto action = action_named(key);
    if (!action) return false;
    out.action = *action;
    if (!take('}')) {
      do {
        if (!take_string(key) || !take(':')) return false;
        auto* const member = out.text_member(key);
        if (member == nullptr || member->has_value() || !take_string(member->emplace())) return false;
      } while (take(','));
      if (!take('}')) return false;
    }
    return take('}') && std::all_of(at_, end_, is_line_space);
  }

 private:
  bool take(char wanted) {
    while (at_ != end_ && is_line_space(*at_)) ++at_;
    if (at_ == end_ || *at_ != wanted) return false;
    ++at_;
    return true;
  }

  bool take_string(std::string_view& out) {
    if (!take('"')) return false;
    const char* const start = at_;
    at_ = std::find_if(at_, end_, [](unsigned char c) { return c == '"' || c == '\\' || c < ' ' || c >= 0x80; });
    out = {start, at_};
    return at_ != end_ && *at_++ == '"';
  }

  const char* at_;
  const char* end_;
};

class BulkParser {
 public:
  BulkParser(std::string_view body, const BulkDefaults& defaults, Bulk& bulk)
      : rest_(body), defaults_(defaults), bulk_(bulk) {}

  void parse() {
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
    const std::size_t size = rest_.size();
    Pacer pacer;
    while (const auto line = next_line()) {
      ActionLine action;
      if (!PlainActionReader(*line).read(action)) action = read_action(*line);

      add_item(action);
      if (bulk_.items.size() == sample_items) reserve_like_the_first(size - rest_.size());
      pacer.tick(4);
    }
    if (bulk_.items.empty()) problems_.add("no requests added");
    problems_.throw_if_any();
  }

 private:
  static constexpr std::size_t sample_items = 64;

  /// Spares moving the items as they come.
  void reserve_like_the_first(std::size_t sample_bytes) {
    constexpr std::size_t most_reserved = 1 << 15;
    bulk_.items.reserve(std::min(2 * sample_items + rest_.size() / sample_bytes * sample_items * 5 / 4, most_reserved));
  }

  /// The next line that is not blank.
  std::optional<std::string_view> next_line() {
    for (Pacer pacer; !rest_.empty(); pacer.tick()) {
      const std::string_view line = take_line();
      if (!std::all_of(line.begin(), line.end(), is_line_space)) return line;
    }
    return std::nullopt;
  }

  std::string_view take_line() {
    std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    ++line_number_;
    if (line.ends_with('\r')) line.remove_suffix(1);
    return line;
  }

  /// A blank line where a source should be is an empty source if an action follows it, and is otherwise skipped.
  std::string_view take_source() {
    const std::size_t action_line = line_number_;
    const std::string_view after_action = rest_;
    const auto line = next_line();
    if (!line) throw malformed("but no source follows it", action_line);
    if (line_number_ == action_line + 1 || !looks_like_action(*line)) return *line;
    rest_ = after_action;
    line_number_ = action_line;
    return take_line();
  }

  static bool looks_like_action(std::string_view line) {
    try {
      const Json json = Json::parse(line);
      return json.is_object() && json.members().size() == 1 && action_named(json.members().front().key) &&
             json.members().front().value.is_object();
    } catch (const Error&) {
      return false;
    }
  }

  static Error malformed(std::string_view problem, std::size_t line) {
    return illegal_argument("Malformed action/metadata line [{}], {}", line, problem);
  }

  Error expected(std::string_view what, std::string_view found) const {
    return malformed(fmt::format("expected {} but found [{}]", what, found), line_number_);
  }

  ActionLine read_action(std::string_view line) {
    parsed_action_ = Json::parse(line);
    if (!parsed_action_.is_object()) throw expected("START_OBJECT", parsed_action_.token_name());
    if (parsed_action_.members().empty()) throw expected("FIELD_NAME", "END_OBJECT");
    const auto& [name, parameters] = parsed_action_.members().front();
    const auto action = action_named(name);
    if (!action) throw expected("one of [create, delete, index, update]", name);
    if (!parameters.is_object()) throw expected("START_OBJECT or END_OBJECT", parameters.token_name());
    if (parsed_action_.members().size() > 1) {
      JsonFields fields(parsed_action_, "action");
      fields.take(name);
      take_inert(fields, "attempts");
      if (fields.leftover() != nullptr) throw expected("END_OBJECT", "FIELD_NAME");
    }
    ActionLine out{.action = *action};
    for (const auto& [key, value] : parameters.members()) {
      if (!value.is_null()) read_parameter(key, value, out);
    }
    return out;
  }

  void read_parameter(std::string_view key, const Json& value, ActionLine& out) {
    if (key == "_source") {
      out.fetch = &value;
    } else if (!value.is_scalar()) {
      throw expected(fmt::format("a simple value for field [{}]", key), value.token_name());
    } else if (auto* const member = out.text_member(key)) {
      *member = bulk_.keep(value.as_string());
    } else if (key == "op_type") {
      const std::string op_type = value.as_string();
      if (op_type != "create" && op_type != "index") {
        throw illegal_argument("opType must be 'create' or 'index', found: [{}]", op_type);
      }
      if (op_type == "create" && out.action == WriteAction::index) out.action = WriteAction::create;
    } else if (key == "version") {
      out.versioning.version = value.as_long();
    } else if (key == "version_type") {
      out.versioning.type = parse_version_type(value.as_string());
    } else if (key == "if_seq_no") {
      out.versioning.if_seq_no = value.as_long();
    } else if (key == "if_primary_term") {
      out.versioning.if_primary_term = value.as_long();
    } else if (key == "retry_on_conflict") {
      out.retry_on_conflict = value.as_int();
    } else if (key == "require_alias") {
      out.require_alias = value.as_bool();
    } else {
      throw illegal_argument("Action/metadata line [{}] contains an unknown parameter [{}]", line_number_, key);
    }
  }

  void add_item(ActionLine& line) {
    BulkItem& item = bulk_.items.emplace_back();
    item.action = line.action;
    item.index = line.index.value_or(defaults_.index);
    item.id = line.id.value_or("");
    item.routing = line.routing.value_or(defaults_.routing);
    item.pipeline = line.pipeline.value_or(defaults_.pipeline);
    item.require_alias = item.action != WriteAction::remove && line.require_alias.value_or(defaults_.require_alias);
    if (item.action == WriteAction::update) {
      item.update = read_update(line);
    } else if (item.action != WriteAction::remove) {
      item.source = take_source();
    }
    item.condition = line.versioning.condition_for(item, problems_);

    if (line.id && line.id->empty()) {
      item.error = std::make_shared<Error>(illegal_argument("if _id is specified it must not be empty"));
    }
  }

  std::shared_ptr<DocumentUpdate> read_update(ActionLine& line) {
    if (line.versioning.version || line.versioning.type != VersionType::internal) {
      throw illegal_argument(
          "Update requests do not support versioning. Please use `if_seq_no` and `if_primary_term` instead");
    }
    auto update = std::make_shared<DocumentUpdate>();
    update->retry_on_conflict = line.retry_on_conflict;
    update->fetch = line.fetch != nullptr ? SourceFilter::parse(*line.fetch) : defaults_.fetch;
    const std::string_view text = take_source();

    Json body = Json::parse(text);
    if (!body.is_object()) throw content_error("[UpdateRequest] Expected START_OBJECT but was: {}", body.token_name());
    update->read_body(std::move(body), line.versioning);
    checkpoint();
    return update;
  }

  std::string_view rest_;
  const BulkDefaults& defaults_;
  Bulk& bulk_;

  std::size_t line_number_ = 0;
  /// The last action line that was not plain.
  Json parsed_action_;
  Problems problems_;
};

}  // namespace

void parse_bulk(std::string_view body, const BulkDefaults& defaults, Bulk& bulk) {
  BulkParser(body, defaults, bulk).parse();
}

}  // namespace troupe
