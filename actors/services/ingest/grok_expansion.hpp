#pragma once

#include <string>
#include <string_view>

#include "base/json.hpp"

namespace troupe::ingest {

/// The regular expression, in Ruby's syntax, for a pattern with references such as `%{NUMBER:bytes:int}`. One with a
/// field becomes a group with the whole reference for its name. `definitions` is an object of more patterns, which hide
/// the built-in ones. Throws a 400.
std::string expand_grok(std::string_view pattern, const Json& definitions);

}  // namespace troupe::ingest
