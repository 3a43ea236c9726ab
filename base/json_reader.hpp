#pragma once

// RapidJSON's reader. Version 1.1 adds to a null pointer to see whether its empty stack has room, and UBSan is told to
// let that pass.

#ifdef TROUPE_SANITIZED
#pragma clang attribute push(__attribute__((no_sanitize("pointer-overflow"))), apply_to = function)
#include <rapidjson/internal/stack.h>
#pragma clang attribute pop
#endif

#include <rapidjson/reader.h>

#include <optional>
#include <string>
#include <string_view>

namespace troupe {

/// JSON text with `\ufffd` for each escape of half a surrogate pair, which UTF-8 cannot hold; none if it has no such
/// escape. Whatever reads JSON from outside calls this first.
std::optional<std::string> mend_surrogates(std::string_view text);

}  // namespace troupe
