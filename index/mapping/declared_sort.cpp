// The settings `index.sort.*`.

#include <absl/strings/ascii.h>

#include "index/mapping/mapping.hpp"
#include "index/mapping/mapping_tree.hpp"
#include "index/metadata/setting_registry.hpp"

namespace troupe {
namespace {

/// In lower case, one for each field; empty where none is given.
std::vector<std::string> sort_option(const Settings& settings, std::string_view name, std::size_t fields) {
  std::vector<std::string> values = list_setting(settings, name);
  if (!values.empty() && values.size() != fields) throw illegal_argument("index.sort.field and {} size mismatch", name);
  values.resize(fields);
  for (std::string& value : values) absl::AsciiStrToLower(&value);
  return values;
}

bool has_sortable_column(const MappingTree::Entry& entry) {
  using enum FieldFamily;
  const FieldFamily family = entry.field->family();
  // A document gets its metadata only after its place in a segment.
  return entry.node != nullptr &&
         (family == keyword || family == number || family == boolean || family == date || family == ip);
}

}  // namespace

IndexSort Mapping::index_sort() const {
  const Settings& settings = tree_->context->settings;
  const std::vector<std::string> names = list_setting(settings, "index.sort.field");
  const auto orders = sort_option(settings, "index.sort.order", names.size());
  const auto modes = sort_option(settings, "index.sort.mode", names.size());
  const auto missing = sort_option(settings, "index.sort.missing", names.size());
  IndexSort sort;
  for (std::size_t key = 0; key < names.size(); ++key) {
    const FieldType* const sorted = field(names[key]);
    if (sorted == nullptr || !has_sortable_column(*tree_->find(names[key]))) continue;
    const bool descending = orders[key] == "desc";
    sort.keys.push_back(
        {sorted->name(), descending, modes[key].empty() ? descending : modes[key] == "max", missing[key] == "_first"});
  }
  return sort;
}

void Mapping::check_index_sort(std::string_view index) const {
  const Settings& settings = tree_->context->settings;
  const std::vector<std::string> names = list_setting(settings, "index.sort.field");
  for (const std::string& order : sort_option(settings, "index.sort.order", names.size())) {
    if (!order.empty() && order != "asc" && order != "desc") throw illegal_argument("Illegal sort order:{}", order);
  }
  for (const std::string& mode : sort_option(settings, "index.sort.mode", names.size())) {
    if (!mode.empty() && mode != "min" && mode != "max")
      throw illegal_argument("Illegal index sort mode:[{}], must be one of [MAX, MIN]", absl::AsciiStrToUpper(mode));
  }
  for (const std::string& missing : sort_option(settings, "index.sort.missing", names.size())) {
    if (!missing.empty() && missing != "_first" && missing != "_last")
      throw illegal_argument("Illegal missing value:[{}], must be one of [_last, _first]", missing);
  }
  for (const std::string& name : names) {
    const FieldType* const sorted = field(name);
    if (sorted == nullptr) throw illegal_argument("unknown index sort field:[{}]", name);
    if (!nested_parent(name).empty()) {
      throw illegal_argument("index sorting on nested fields is not supported: found nested sort field [{}] in [{}]",
                             name, index);
    }
    if (!sorted->aggregatable()) throw illegal_argument("docvalues not found for index sort field:[{}]", name);
    if (!has_sortable_column(*tree_->find(name))) throw illegal_argument("invalid index sort field:[{}]", name);
  }
}

}  // namespace troupe
