#include "http/server/security/password_hash.hpp"

#include <absl/strings/escaping.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <optional>

#include "base/error.hpp"
#include "base/glob.hpp"
#include "base/number_text.hpp"

namespace troupe {
namespace {

constexpr std::string_view hash_scheme = "pbkdf2-sha256";
constexpr int hash_rounds = 600'000;
constexpr std::size_t digest_bytes = 32;

unsigned char* writable_bytes(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }
const unsigned char* readable_bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string random_secret(std::size_t size) {
  std::string bytes(size, '\0');
  if (RAND_bytes(writable_bytes(bytes), static_cast<int>(size)) != 1)
    throw illegal_state("the system has no random bytes");
  return bytes;
}

struct SaltedKey {
  static std::optional<SaltedKey> parse(std::string_view hash) {
    const std::vector<std::string> parts = split_list(hash, '$');
    SaltedKey parsed;
    if (parts.size() != 4 || parts[0] != hash_scheme) return std::nullopt;
    parsed.rounds = parse_number<int>(parts[1]).value_or(0);
    const bool decoded = absl::Base64Unescape(parts[2], &parsed.salt) && absl::Base64Unescape(parts[3], &parsed.key);
    return decoded && parsed.rounds > 0 && parsed.key.size() == digest_bytes ? std::optional(parsed) : std::nullopt;
  }

  std::string derive(std::string_view password) const {
    std::string derived(digest_bytes, '\0');
    if (PKCS5_PBKDF2_HMAC(password.data(), static_cast<int>(password.size()), readable_bytes(salt),
                          static_cast<int>(salt.size()), rounds, EVP_sha256(), digest_bytes,
                          writable_bytes(derived)) != 1) {
      throw illegal_state("cannot hash a password");
    }
    return derived;
  }

  int rounds = hash_rounds;
  std::string salt;
  std::string key;
};

}  // namespace

std::string hash_password(std::string_view password) {
  const SaltedKey fresh{.salt = random_secret(16)};
  return fmt::format("{}${}${}${}", hash_scheme, fresh.rounds, absl::Base64Escape(fresh.salt),
                     absl::Base64Escape(fresh.derive(password)));
}

bool is_password_hash(std::string_view hash) { return SaltedKey::parse(hash).has_value(); }

bool password_fits(std::string_view password, std::string_view hash) {
  const std::optional<SaltedKey> stored = SaltedKey::parse(hash);
  const std::string derived = stored.value_or(SaltedKey()).derive(password);
  return stored && CRYPTO_memcmp(derived.data(), stored->key.data(), digest_bytes) == 0;
}

std::string keyed_digest(std::string_view secret) {
  static const std::string key = random_secret(digest_bytes);
  std::string digest(digest_bytes, '\0');
  if (HMAC(EVP_sha256(), key.data(), digest_bytes, readable_bytes(secret), secret.size(), writable_bytes(digest),
           nullptr) == nullptr) {
    throw illegal_state("cannot digest a secret");
  }
  return digest;
}

}  // namespace troupe
