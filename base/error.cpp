#include "base/error.hpp"

#include "base/json_writer.hpp"
#include "base/memory_account.hpp"

namespace troupe {

Error::Error(int status, std::string type, std::string reason)
    : status(status), type(std::move(type)), reason(std::move(reason)) {}

Error Error::with(std::string_view key, Json value) && {
  details[key] = std::move(value);
  return std::move(*this);
}

Error Error::caused_by(Error inner) && {
  cause.clear();
  cause.push_back(std::move(inner));
  return std::move(*this);
}

void Error::write_members(JsonWriter& out, bool with_cause) const {
  out.field("type", type).field("reason", reason);
  if (details.is_object()) {
    for (const JsonMember& member : details.members()) out.field(member.key, member.value);
  }
  if (with_cause && !cause.empty()) {
    out.begin_object("caused_by");
    cause.front().write_members(out);
    out.end_object();
  }
}

Error Error::current() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const OverBudget& refusal) {
    return budget_exceeded("<request>", refusal.wanted, refusal.limit);
  } catch (const std::bad_alloc&) {
    return rejected("the node is out of memory");
  } catch (const std::exception& other) {
    return unclassified_error("{}", other.what());
  }
}

Error validation_error(std::string_view problem) {
  return {400, "action_request_validation_exception", fmt::format("Validation Failed: 1: {};", problem)};
}

Error index_not_found(std::string_view index) {
  return missing_index("no such index [{}]", index)
      .with("index", index)
      .with("resource.id", index)
      .with("resource.type", "index_or_alias")
      .with("index_uuid", "_na_");
}

Error unparsable_number(std::string_view text) { return number_format_error("For input string: \"{}\"", text); }

}  // namespace troupe
