#pragma once

// The one list of what Troupe accepts and does nothing with. An option belongs in it only if no answer and no data
// depends on it, or if it takes just the values that ask for what Troupe does anyway. Everything else is read by some
// code, or refused. A test holds the table in docs/compatibility.md to this list.

#include <span>
#include <string_view>

#include "index/metadata/setting_registry.hpp"

namespace troupe {

class JsonFields;

enum class OptionPlace { index_setting, cluster_setting, mapping_parameter, url_parameter, body_member };

std::span<const Setting> inert_options(OptionPlace place);
/// Throws a 500 unless the list has it.
const Setting& inert_option(OptionPlace place, std::string_view name);
/// Checks and drops a member of a request's body, if it is there.
void take_inert(JsonFields& fields, std::string_view name);

}  // namespace troupe
