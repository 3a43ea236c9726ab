#include "actors/services/documents/stream_writes.hpp"

#include "base/units.hpp"
#include "index/metadata/names.hpp"

namespace troupe {

void check_stream_write(const BulkItem& item) {
  const std::string& stream = item.target->data_stream;
  if (item.index == stream || resolve_date_math_name(item.index, now_millis()) == stream) {
    if (item.action != WriteAction::create)
      throw illegal_argument("only write ops with an op_type of create are allowed in data streams");
    if (item.routing.empty()) return;
    throw illegal_argument(
        "index request targeting data stream [{}] specifies a custom routing. target the backing indices directly or "
        "remove the custom routing.",
        stream);
  }
  const auto refusal = [&](std::string_view write) {
    return illegal_argument("{} targeting backing indices is disallowed, target corresponding data stream [{}] instead",
                            write, stream);
  };
  if (item.action == WriteAction::create) throw refusal("index request with op_type=create");
  if (item.action == WriteAction::index && item.condition.kind != WriteCondition::Kind::unchanged)
    throw refusal("index request with op_type=index and no if_primary_term and if_seq_no set");
}

}  // namespace troupe
