#pragma once

#include <string>
#include <string_view>

namespace troupe {

/// "pbkdf2-sha256$rounds$salt$key", with a new salt. It takes a core for a fraction of a second, and so does a check.
std::string hash_password(std::string_view password);
bool is_password_hash(std::string_view hash);
/// With an empty `hash` it fails, but takes as long, so that the time does not tell which users exist.
bool password_fits(std::string_view password, std::string_view hash);

/// A quick digest of a secret under a key that only this process knows.
std::string keyed_digest(std::string_view secret);

}  // namespace troupe
